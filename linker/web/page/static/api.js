// Calls to the server. Paths are relative, since a proxy may serve the page under a prefix.

import { h } from "./dom.js";
import { authorization, currentToken, replaceToken } from "./token.js";

export async function request(path, { parameters, headers, ...options } = {}) {
  const url = parameters ? `${path}?${new URLSearchParams(parameters)}` : path;
  for (;;) {
    const token = currentToken();
    const response = await fetch(url, { ...options, headers: { ...headers, ...authorization(token) } }).catch(
      () => {
        throw new Error("The server does not answer. See that it is running, then try again.");
      },
    );
    if (response.ok) return response;
    if (response.status !== 401) throw new Error(await reason(response));
    await replaceToken(token);
  }
}

async function reason(response) {
  const type = response.headers.get("Content-Type") ?? "";
  if (type.startsWith("application/json")) return (await response.json()).error;
  if (type.startsWith("text/plain")) return response.text();
  return `The server answered ${response.status} ${response.statusText}.`;
}

const json = async (path, options) => (await request(`api/${path}`, options)).json();

const sending = (method) => (path, body) =>
  json(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body ?? {}) });

export const get = (path, parameters) => json(path, { parameters });
export const remove = (path, parameters) => json(path, { method: "DELETE", parameters });
export const post = sending("POST");
export const put = sending("PUT");

export const upload = (path, parameters, body) =>
  json(path, { method: "POST", parameters, body, headers: { "Content-Type": "application/octet-stream" } });

export const JSON_RESULTS = "application/sparql-results+json";

export const query = (text, accept, parameters) =>
  request("sparql", {
    method: "POST",
    parameters,
    headers: { "Content-Type": "application/sparql-query", Accept: accept },
    body: text,
  });

/** A plain link to the server could not carry the token. */
export async function download(reply, name) {
  const href = URL.createObjectURL(await (await reply).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
