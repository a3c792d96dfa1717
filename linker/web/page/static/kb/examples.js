// Texts and queries to try, made of what the KB holds.

import { shorten } from "../words.js";

const MOST_TEXTS = 3;

export function exampleTexts({ examples }) {
  const described = examples.filter((entity) => entity.description).slice(0, MOST_TEXTS);
  const texts = described.map(({ label, description }) => ({
    label,
    text: `${label}: ${shorten(description, 600)}`,
  }));
  const names = new Intl.ListFormat("en").format(examples.slice(0, 6).map((entity) => entity.label));
  return names ? [...texts, { label: "Well-known names", text: `This text is about ${names}.` }] : texts;
}

const iriRef = (iri) => `<${iri.replace(/[\0- <>"{}|^`\\]/g, encodeURIComponent)}>`;

const select = (label, variables, lines, ending = "LIMIT 100") => {
  const pattern = `{\n${lines.map((line) => `  ${line}\n`).join("")}}`;
  return { label, text: `SELECT ${variables} WHERE ${pattern}\n${ending}`, probe: `ASK ${pattern}` };
};

/** A KB's profile may derive a class or an edge that no triple states, so try each `probe` before offering it. */
export function kbQueries({ examples: [entity], classes: [type], predicates: [predicate] }) {
  return [
    entity &&
      select(`Facts about ${entity.label}`, "?predicate ?value", [`${iriRef(entity.iri)} ?predicate ?value`]),
    entity &&
      select(`What points to ${entity.label}`, "?subject ?predicate", [
        `?subject ?predicate ${iriRef(entity.iri)}`,
      ]),
    type && select(`Class: ${type.term.label}`, "DISTINCT ?entity", [`?entity ?is ${iriRef(type.term.iri)}`]),
    predicate &&
      select(`Relation: ${predicate.term.label}`, "?subject ?object", [
        `?subject ${iriRef(predicate.term.iri)} ?object`,
      ]),
  ].filter(Boolean);
}

export const ANY_TRIPLES = select("Any triples", "*", ["?subject ?predicate ?object"]);

const MENTION = "?mention nif:anchorOf ?words ; itsrdf:taIdentRef ?entity";

export const LINK_QUERIES = [
  select(
    "Most mentioned",
    "?entity (SAMPLE(?words) AS ?as) (COUNT(DISTINCT ?mention) AS ?mentions)",
    [`${MENTION} .`, 'FILTER (!STRSTARTS(STR(?entity), "http://aksw.org/notInWiki/"))  # NIL'],
    "GROUP BY ?entity\nORDER BY DESC(?mentions)\nLIMIT 100",
  ),
  select(
    "Least certain",
    "?words ?entity ?confidence",
    [`${MENTION} ;`, "         itsrdf:taConfidence ?confidence"],
    "ORDER BY ?confidence\nLIMIT 100",
  ),
  select("Your corrections", "?words ?entity ?mention", [
    `${MENTION} ;`,
    "         itsrdf:taAnnotatorsRef <urn:doser:annotator:user>",
  ]),
];
