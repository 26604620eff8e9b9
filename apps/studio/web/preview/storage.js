// A browser that blocks third-party cookies denies a frame its storage, and most apps would then break.
// The stand-in is kept in the frame's name, which outlives a reload, and the workspace keeps a copy of that.
try {
  void localStorage.length
} catch {
  /** @type {Record<string, Record<string, string>>} */
  const stores = JSON.parse(window.name.startsWith('{') ? window.name : '{}')
  const keep = () => {
    window.name = JSON.stringify(stores)
    window.parent.postMessage({ stored: window.name }, '*')
    return true
  }
  for (const kind of ['localStorage', 'sessionStorage']) {
    const items = (stores[kind] ??= {})
    /** @type {Omit<Storage, 'length'>} */
    const methods = {
      /** @param {string} key */
      getItem: (key) => (Object.hasOwn(items, key) ? items[key] : null),
      /** @param {string} key @param {unknown} value */
      setItem: (key, value) => Reflect.set(items, key, String(value)) && keep(),
      /** @param {string} key */
      removeItem: (key) => delete items[key] && keep(),
      clear: () => Object.keys(items).every((key) => delete items[key]) && keep(),
      /** @param {number} index */
      key: (index) => Object.keys(items)[index] ?? null,
    }
    const value = new Proxy(items, {
      get: (_, name) =>
        name === 'length'
          ? Object.keys(items).length
          : (Reflect.get(methods, name) ?? Reflect.get(items, name)),
      set: (_, name, given) => methods.setItem(name, given),
      deleteProperty: (_, name) => methods.removeItem(name),
    })
    Object.defineProperty(window, kind, { value })
  }
}
