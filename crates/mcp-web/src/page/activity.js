// What the page has under way, so that an action can wait for just that.

/** A longer timer or animation is decoration, such as a toast that hides itself. */
const LONGEST_AWAITED_MS = 1000
/** A page that changes for this long with nothing under way is animating itself. */
const LONGEST_CHURN_MS = 500

export const startTimer = window.setTimeout.bind(window)
const stopTimer = window.clearTimeout.bind(window)
const onFrame = window.requestAnimationFrame.bind(window)
const clock = performance.now.bind(performance)

/** Timers and requests that began since the last action did. @type {Set<unknown>} */
const underWay = new Set()
let lastFired = { delay: -1, at: 0 }
let changedAt = 0
let leavingSince = -Infinity
let actions = 0
/** The number of the action that set off the frame callback which is now running. @type {number | null} */
let causeOfFrame = null
/** When something that the last action set off last asked for a frame. */
let frameAskedAt = -Infinity

const MOST_ANSWERS = 200
/** @type {{ url: string, status: number, contentType: string }[]} */
const answers = []

/** @param {Response} response */
function noteAnswer(response) {
  answers.push({ url: response.url, status: response.status, contentType: response.headers.get('content-type') ?? '' })
  if (answers.length > MOST_ANSWERS) answers.shift()
  return response
}

/** What `fetch` has been answered in this document. */
export const fetchAnswers = () => answers

export function watchActivity() {
  /** @param {TimerHandler} handler @param {number} [delay] @param {unknown[]} rest */
  function setTimeout(handler, delay = 0, ...rest) {
    if (typeof handler !== 'function' || delay > LONGEST_AWAITED_MS) return startTimer(handler, delay, ...rest)
    const id = startTimer(() => {
      underWay.delete(id)
      lastFired = { delay, at: clock() }
      handler.apply(window, rest)
    }, delay)
    const repeatsItself = delay === lastFired.delay && clock() - lastFired.at < 20
    if (!repeatsItself) underWay.add(id)
    return id
  }
  /** @param {number} [id] */
  function clearTimeout(id) {
    underWay.delete(id)
    stopTimer(id)
  }
  /** Some libraries count out a delay in frames, and not with a timer. @param {FrameRequestCallback} callback */
  function requestAnimationFrame(callback) {
    const cause = causeOfFrame ?? actions
    if (cause === actions && actions > 0) frameAskedAt = clock()
    return onFrame((time) => {
      causeOfFrame = cause
      try {
        callback(time)
      } finally {
        causeOfFrame = null
      }
    })
  }
  const request = window.fetch.bind(window)
  /** The server hears of a request a little late. @param {Parameters<typeof request>} parts */
  function fetch(...parts) {
    const response = request(...parts)
    underWay.add(response)
    return response.then(noteAnswer).finally(() => underWay.delete(response))
  }
  Object.assign(window, { setTimeout, clearTimeout, requestAnimationFrame, fetch })

  const send = XMLHttpRequest.prototype.send
  XMLHttpRequest.prototype.send = function (body) {
    underWay.add(this)
    this.addEventListener('loadend', () => underWay.delete(this))
    send.call(this, body)
  }
  addEventListener('beforeunload', () => (leavingSince = clock()))
  addEventListener('pageshow', () => (leavingSince = -Infinity))
}

export function beginAction() {
  underWay.clear()
  actions += 1
}

/** A frame that is out of sight draws nothing, so a timer stands by. @returns {Promise<unknown>} */
export const nextFrame = () =>
  new Promise((resolve) => {
    onFrame(resolve)
    startTimer(resolve, 50)
  })

/** Those that move, show or hide something, and will soon end. */
export function runningAnimations() {
  return document.getAnimations().filter((animation) => {
    const isTint = animation instanceof CSSTransition && /color|shadow|outline|filter|fill|stroke|decoration/.test(animation.transitionProperty)
    return animation.playState === 'running' && !isTint && Number(animation.effect?.getComputedTiming().endTime) <= LONGEST_AWAITED_MS
  })
}

/**
 * Resolves with whether the page came to rest in time.
 * @param {{ quietMs: number, withinMs: number }} limits
 */
export async function settle({ quietMs, withinMs }) {
  const observer = new MutationObserver(() => (changedAt = clock()))
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
  const began = clock()
  const deadline = began + withinMs
  let busyAt = began
  try {
    for (let stillFrames = 0; clock() < deadline; ) {
      const before = clock()
      await nextFrame()
      const isLeaving = clock() - leavingSince < LONGEST_AWAITED_MS
      const isBusy = underWay.size > 0 || isLeaving || document.readyState === 'loading' || runningAnimations().length > 0
      if (isBusy) busyAt = clock()
      const isChanging = changedAt >= before - quietMs && clock() - busyAt < LONGEST_CHURN_MS
      const countsFrames = frameAskedAt >= before && clock() - began < LONGEST_CHURN_MS
      stillFrames = isBusy || isChanging || countsFrames ? 0 : stillFrames + 1
      if (stillFrames >= 2 && clock() - busyAt >= quietMs) return true
    }
    return false
  } finally {
    observer.disconnect()
  }
}
