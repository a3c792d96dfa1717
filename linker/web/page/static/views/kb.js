// What the knowledge base holds.

import { bar, fill, h, note, title } from "../dom.js";
import { entityCard, entityChoice, gist } from "../kb/entity.js";
import { overview } from "../kb/lookup.js";
import { entitySearch } from "../kb/search.js";
import { number } from "../words.js";

const MOST_ROWS = 15;

export function kbView() {
  const totals = h("dl", { class: "totals" });
  const chosen = h("div", { class: "chosen-entity", tabindex: -1, hidden: true });
  const known = h("div", { class: "stack" });
  const usages = h("div", { class: "stack" });

  function show(entity) {
    chosen.hidden = false;
    fill(chosen, entityCard(entity), note(`From ${entity.source}`)).focus();
  }

  async function enter() {
    const kb = await overview();
    const figures = {
      Entities: kb.entities,
      Names: kb.names,
      Described: kb.described,
      Edges: kb.edges,
      Triples: kb.triples,
    };
    const total = ([name, value]) =>
      h("div", { class: "card" }, h("dt", {}, name), h("dd", {}, number(value)));
    const usage = ({ term, count }) => [h("span", { title: term.iri }, term.label), count];
    const example = (entity) => entityChoice(entity.label, gist(entity), () => show(entity));
    fill(totals, Object.entries(figures).map(total));
    fill(
      known,
      h("h2", { class: "kicker" }, "Well known"),
      h("ul", { class: "choices" }, kb.examples.map(example)),
    );
    fill(
      usages,
      chart("Entities by KB", Object.entries(kb.kbs), note(`Sources: ${kb.sources.join(", ")}`)),
      chart("Largest classes", kb.classes.map(usage)),
      chart("Commonest relations", kb.predicates.map(usage)),
    );
  }

  const finding = h("section", { class: "card stack" }, entitySearch("Find an entity", show), chosen, known);
  return {
    element: h(
      "div",
      { class: "stack" },
      title("Knowledge base"),
      totals,
      h("div", { class: "split" }, finding, usages),
    ),
    enter,
  };
}

function chart(heading, counts, remark) {
  const largest = Math.max(1, ...counts.map(([, count]) => count));
  const row = ([name, count]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, bar(count / largest)),
      h("td", {}, number(count)),
    );
  const table = h("table", { class: "figures" }, h("tbody", {}, counts.slice(0, MOST_ROWS).map(row)));
  return (
    counts.length > 0 &&
    h("section", { class: "card stack" }, h("h2", { class: "kicker" }, heading), table, remark)
  );
}
