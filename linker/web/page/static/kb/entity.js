// Showing an entity.

import { h, note } from "../dom.js";
import { localName, shorten } from "../words.js";

const MOST_TYPES = 4;

/** Only a web address is a link: a KB may hold `javascript:` IRIs. */
export function iriLink(iri) {
  if (!/^https?:\/\//i.test(iri)) return h("span", { class: "iri" }, iri);
  return h("a", { class: "iri", href: iri, target: "_blank", rel: "noopener noreferrer" }, iri);
}

export function entityCard(entity, longest = Infinity) {
  const types = entity.types
    .slice(0, MOST_TYPES)
    .map((type) => h("span", { class: "tag", title: type.iri }, type.label));
  return h(
    "div",
    { class: "entity" },
    h("div", { class: "row" }, h("h3", { dir: "auto" }, entity.label), types),
    h("p", { dir: "auto" }, description(entity, longest)),
    entity.names.length > 0 &&
      note("Also: ", shorten(entity.names.join(" · ") + (entity.more_names ? " …" : ""), longest / 3)),
    [entity.iri, ...entity.twins].map(iriLink),
  );
}

/** A line that tells an entity from its namesakes. */
export function gist(entity) {
  const type = entity.types[0]?.label;
  return [type ? `${type} · ` : "", description(entity, 110)];
}

/** Where a KB has none, as in a gazetteer, only the neighbours tell namesakes apart. */
function description({ iri, description, related }, longest) {
  return shorten(description || (related.length ? `Related: ${related.join(", ")}` : localName(iri)), longest);
}

export function entityChoice(label, details, onclick, aside) {
  const words = h(
    "span",
    { class: "grow" },
    h("strong", { dir: "auto" }, label),
    " ",
    h("small", {}, details),
  );
  return h("li", {}, h("button", { type: "button", class: "choice", onclick }, words, aside));
}
