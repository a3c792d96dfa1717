// What can be done with a stored document from anywhere on the page.

import { download, remove, request } from "./api.js";
import { attempt } from "./notices.js";
import { refreshTraining } from "./training.js";

const listeners = [];

export const documentHref = (key, place) => `#documents/open?${new URLSearchParams({ key, ...place })}`;

export function downloadNif(key) {
  const name = key
    .replace(/^urn:doser:\w+:/, "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/-$/, "")
    .slice(-60);
  attempt("Fetching", () => download(request("api/document/nif", { parameters: { key } }), `${name}.ttl`));
}

export const onDeleted = (listener) => listeners.push(listener);

export async function deleteDocument(key) {
  await remove("document", { key });
  for (const listener of listeners) listener(key);
  refreshTraining();
}
