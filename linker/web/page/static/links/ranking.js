// A link's candidates, to choose from.

import { fill, h } from "../dom.js";
import { entityChoice, gist } from "../kb/entity.js";
import { entity } from "../kb/lookup.js";
import { percent } from "../words.js";
import { evidence } from "./evidence.js";

export const MOST_CANDIDATES = 5;

export function ranking(link, choose) {
  const best = link.ranking.slice(0, MOST_CANDIDATES);

  function candidate({ entity: iri, label, confidence }) {
    const details = h("span", {}, "\u00a0");
    entity(iri)
      .then(gist, () => iri)
      .then((line) => fill(details, line));
    const item = entityChoice(
      label,
      details,
      () => choose(iri),
      h("span", { class: "share" }, percent(confidence)),
    );
    item.firstChild.ariaCurrent = iri === link.entity;
    return item;
  }

  return [
    h(
      "h3",
      { class: "kicker" },
      best.length > 1 ? "Candidates: choose one to link it" : "The only candidate",
    ),
    h("ol", { class: "choices", "aria-label": "Candidates" }, best.map(candidate)),
    h(
      "h3",
      { class: "kicker" },
      best[0].entity === link.entity ? "Why it won" : "Why the first ranks highest",
    ),
    evidence(best),
  ];
}
