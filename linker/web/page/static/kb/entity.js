// Showing an entity.

import { fill, h, note } from "../dom.js";
import { localName, shorten } from "../words.js";
import { neighbours } from "./neighbours.js";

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
    entity.names.length > 0 && note("Also: ", shorten(entity.names.join(" · "), longest / 3)),
    [entity.iri, ...entity.twins].map(iriLink),
  );
}

/** A line that tells an entity from its namesakes. */
export function gist(entity) {
  const type = entity.types[0]?.label;
  return [type ? `${type} · ` : "", description(entity, 110)];
}

/** Without one, the end of the IRI stands in, until the entity's neighbours are known. */
function description({ iri, description }, longest) {
  if (description) return shorten(description, longest);
  const line = h("span", {}, localName(iri));
  neighbours(iri).then(
    (labels) => labels.length && fill(line, `Related: ${shorten(labels.join(", "), longest)}`),
    console.warn,
  );
  return line;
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
