// What the KB says, asked for once.

import { get } from "../api.js";

const replies = new Map();

function once(key, ask) {
  if (!replies.has(key)) {
    replies.set(key, ask());
    replies.get(key).catch(() => replies.delete(key));
  }
  return replies.get(key);
}

export const overview = () => once(null, () => get("kb"));

export const entity = (iri) => once(iri, () => get("entity", { iri }));
