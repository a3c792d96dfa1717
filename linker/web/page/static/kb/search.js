// A search box for entities, which answers as the user types.

import { get } from "../api.js";
import { fill, form, h } from "../dom.js";
import { fail, lastOnly } from "../notices.js";
import { count } from "../words.js";
import { entityChoice, gist } from "./entity.js";

const PAUSE_MS = 150;

export function entitySearch(label, choose, words = "") {
  const newest = lastOnly();
  const found = h("ul", { class: "choices", "aria-label": "Search results" });
  const status = h("small", { role: "status" });
  const input = h("input", {
    type: "search",
    value: words,
    placeholder: "A name, its start, or an IRI",
    oninput,
  });
  let timer;

  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  }

  function search() {
    const q = input.value.trim();
    newest(q ? get("entities", { q, limit: 8 }) : { entities: [] }, ({ entities }) => {
      status.textContent =
        q && (entities.length ? count(entities.length, "result") : "The KB has no such name.");
      fill(
        found,
        entities.map((entity) => entityChoice(entity.label, gist(entity), () => choose(entity))),
      );
    }).catch(fail);
  }

  if (words) search();
  return form({ class: "search" }, search, h("label", {}, label, input), status, found);
}
