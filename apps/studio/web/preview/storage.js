// A browser that blocks third-party cookies denies a frame its storage, and most apps would then break.
// The stand-in is kept in the frame's name, which outlives a reload, and the workspace keeps a copy of that.
try {
  void localStorage.length
} catch {
  /** @returns {Record<string, Record<string, string>>} */
  const readName = () => {
    try {
      return JSON.parse(window.name.startsWith('{') ? window.name : '{}')
    } catch {
      // The app has named its window itself.
      return {}
    }
  }
  const stores = readName()

  /** @param {string} kind */
  const createStorage = (kind) => {
    const items = new Map(Object.entries(stores[kind] ?? {}))
    const keep = () => {
      stores[kind] = Object.fromEntries(items)
      window.name = JSON.stringify(stores)
      window.parent.postMessage({ stored: window.name }, '*')
    }

    // React calls whatever an effect returns, so a method that changes something must return nothing.
    const methods = {
      get length() {
        return items.size
      },
      /** @param {number} index */
      key(index) {
        return [...items.keys()][index >>> 0] ?? null
      },
      /** @param {unknown} key */
      getItem(key) {
        return items.get(String(key)) ?? null
      },
      /** @param {unknown} key @param {unknown} value */
      setItem(key, value) {
        items.set(String(key), String(value))
        keep()
      },
      /** @param {unknown} key */
      removeItem(key) {
        items.delete(String(key))
        keep()
      },
      clear() {
        items.clear()
        keep()
      },
    }
    Object.setPrototypeOf(methods, Storage.prototype)

    /** @param {string | symbol} name */
    const isItem = (name) => typeof name === 'string' && items.has(name)

    return new Proxy(Object.create(methods), {
      // An item is also a property, but never hides a method.
      get: (target, name) => (isItem(name) && !(name in target) ? methods.getItem(name) : target[name]),
      has: (target, name) => isItem(name) || name in target,
      ownKeys: () => [...items.keys()],
      getOwnPropertyDescriptor(target, name) {
        if (!isItem(name)) return Reflect.getOwnPropertyDescriptor(target, name)
        return { value: methods.getItem(name), writable: true, enumerable: true, configurable: true }
      },
      set(target, name, value) {
        if (typeof name === 'symbol' || name in methods) return Reflect.set(target, name, value)
        methods.setItem(name, value)
        return true
      },
      deleteProperty(target, name) {
        if (isItem(name)) methods.removeItem(name)
        return Reflect.deleteProperty(target, name)
      },
    })
  }

  for (const kind of ['localStorage', 'sessionStorage']) {
    Object.defineProperty(window, kind, { value: createStorage(kind) })
  }
}
