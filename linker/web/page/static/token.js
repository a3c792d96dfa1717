// The server's token, which is kept until the tab is closed.

import { ask, h, note } from "./dom.js";

const KEY = `doser-token:${location.pathname}`;
let asking = null;

export const currentToken = () => sessionStorage.getItem(KEY);

export function authorization(token) {
  // A header holds bytes, and the server compares them with the token's UTF-8.
  return token ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};
}

/** All requests that were refused meanwhile share one question. */
export function replaceToken(refused) {
  if (currentToken() !== refused) return Promise.resolve();
  asking ??= askForToken(refused).finally(() => (asking = null));
  return asking;
}

async function askForToken(refused) {
  const input = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  const accepted = await ask(
    "This server needs its token",
    h("button", { class: "primary" }, "Continue"),
    note(
      refused ? "The server refused that token." : "It is the DOSER_TOKEN that the server was started with.",
    ),
    h("label", {}, "Token", input),
  );
  if (!accepted) throw new Error("This server needs its token. Reload the page to enter it.");
  sessionStorage.setItem(KEY, input.value.trim());
}
