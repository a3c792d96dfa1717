// What the page tells the user: work in progress, news and failures. Screen readers announce each.

import { button, fill, h } from "./dom.js";

const [progress, news, failure] = ["progress", "news", "failure"].map((id) => document.getElementById(id));
const NEWS_MS = 7000;
const PATIENCE_MS = 400;

export function tell(message) {
  const notice = h("p", { class: "notice" }, message);
  fill(news, notice);
  setTimeout(() => notice.remove(), NEWS_MS);
}

export function fail(error) {
  fill(
    failure,
    h("p", { class: "notice failed" }, h("span", {}, error.message), button("Dismiss", clearFailure)),
  );
}

export const clearFailure = () => fill(failure);

/** Runs `work`, shows the seconds if it is slow, and reports its failure. */
export async function attempt(doing, work) {
  const seconds = h("span", { "aria-hidden": "true" });
  const notice = h("p", { class: "notice" }, h("span", { class: "spinner" }), `${doing}…`, seconds);
  const start = Date.now();
  const timer = setInterval(() => {
    const passed = Math.floor((Date.now() - start) / 1000);
    seconds.textContent = passed ? `${passed} s` : "";
    if (!notice.isConnected) progress.append(notice);
  }, PATIENCE_MS);
  clearFailure();
  try {
    await work();
  } catch (error) {
    fail(error);
  } finally {
    clearInterval(timer);
    notice.remove();
  }
}

/** Makes an `attempt` that ignores further calls, such as a double click's, while one is under way. */
export function oneAtATime() {
  let busy = false;
  return async (doing, work) => {
    if (busy) return;
    busy = true;
    await attempt(doing, work);
    busy = false;
  };
}

/** Makes a function that hands on only the reply to its last call, since replies may overtake each other. */
export function lastOnly() {
  let last;
  return async (reply, use) => {
    last = reply;
    const value = await reply;
    if (last === reply) use(value);
  };
}
