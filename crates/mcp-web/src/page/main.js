// Runs before a page's own scripts, and answers the server's calls.

import {
  aim, awaitShown, choose, clickOutcome, dropOnto, elementBox, fileInput, fill, focus, focusedName, frameCorners, holdTransitions,
  insertInEditor, pageBoxes, scrollPage, scrollWithin,
} from './actions.js'
import { beginAction, fetchAnswers, nextFrame, settle, watchActivity } from './activity.js'
import { accessibility, measure } from './audit.js'
import { toJson, watchConsole } from './console.js'
import { handles, tidy, watchShadowRoots } from './dom.js'
import { checkExpectation } from './expect.js'
import { inspect } from './inspect.js'
import { aimAtOpener, hasOpened } from './openers.js'
import { pollPick } from './pick.js'
import { Refusal, counter } from './refs.js'
import { changes, snapshot } from './snapshot.js'
import { comeToRest, readiness, storedHere, surveyBoxes, surveyContent, surveyFaults, surveyWithAxe, watchMediaQueries } from './survey.js'
import { findTarget } from './targets.js'

/** @type {Record<string, (request: any) => unknown>} */
const offered = {
  accessibility, aim, awaitShown, beginAction, changes, choose, clickOutcome, elementBox, fileInput, fill, focus, focusedName,
  frameCorners, measure, pageBoxes, scrollPage, scrollWithin, settle, snapshot, toJson,
  aimAtOpener, checkExpectation, comeToRest, dropOnto, findTarget, hasOpened, readiness, storedHere, surveyBoxes, surveyContent,
  surveyFaults, surveyWithAxe, inspect, insertInEditor, nextFrame, fetchAnswers, pollPick, holdTransitions,
}

/**
 * The answer is one string, which crosses the protocol much faster than a tree of values.
 * @param {string} name @param {string} request JSON @param {number} nextRef @param {unknown} [value] in place of the request
 */
async function answer(name, request, nextRef, value) {
  counter.next = Math.max(counter.next, nextRef)
  handles.length = 0
  let outcome
  try {
    outcome = { result: await offered[name](request ? JSON.parse(request) : value) }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    outcome = { refusal: error.message }
  }
  return [JSON.stringify({ ...outcome, nextRef: counter.next, url: location.href, title: tidy(document.title) }), ...handles]
}

Object.defineProperty(window, Symbol.for('mcp-web'), { value: answer })
watchShadowRoots()
watchActivity()
watchConsole()
watchMediaQueries()
