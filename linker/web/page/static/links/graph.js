// A small picture of the KB's edges among the entities on a page.

import { post } from "../api.js";
import { fill, h, note, svg } from "../dom.js";
import { fail, lastOnly } from "../notices.js";
import { number, shorten } from "../words.js";

const MOST_ASKED = 500;
const MOST_DRAWN = 14;
const MOST_SENTENCES = 6;
const LINE = 34;
const LETTER = 7.5;

export function graph(select) {
  const newest = lastOnly();
  const picture = h("div");
  const element = h(
    "section",
    { class: "card stack", hidden: true },
    h("h2", { class: "kicker" }, "How they relate"),
    picture,
  );
  let [links, edges, chosen] = [new Map(), [], null];
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(element);

  function show(all) {
    links = new Map(all.filter((link) => link.entity).map((link) => [link.entity, link]));
    element.hidden = links.size < 2;
    const entities = [...links.keys()].slice(0, MOST_ASKED);
    newest(element.hidden ? { edges: [] } : post("edges", { entities }), (reply) => {
      edges = reply.edges.filter((edge) => edge.subject !== edge.object);
      draw();
    }).catch(fail);
  }

  const touches = (edge, iri) => edge.subject === iri || edge.object === iri;
  const name = (iri) => links.get(iri).label ?? iri;
  const sentence = (edge) => `${name(edge.subject)} → ${edge.predicate.label} → ${name(edge.object)}`;

  /** The chosen entity and its neighbours, then the best connected; in the order of the text. */
  function drawnEntities(known) {
    const weights = new Map([...links.keys()].map((iri) => [iri, iri === chosen ? Number.MAX_VALUE : 0]));
    for (const edge of known) {
      const weight = touches(edge, chosen) ? known.length : 1;
      for (const iri of [edge.subject, edge.object]) weights.set(iri, weights.get(iri) + weight);
    }
    const best = new Set(
      [...links.keys()].sort((a, b) => weights.get(b) - weights.get(a)).slice(0, MOST_DRAWN),
    );
    return [...links.keys()].filter((iri) => best.has(iri));
  }

  function draw() {
    const width = picture.clientWidth;
    if (!width) return;
    const known = edges.filter((edge) => links.has(edge.subject) && links.has(edge.object));
    if (!known.length) return fill(picture, note("The KB states no edge between these entities."));
    const entities = drawnEntities(known);
    const rows = Math.ceil(entities.length / 2);
    const [radius, height] = [Math.min(130, width / 7), rows * LINE];
    const points = new Map(entities.map((iri, index) => [iri, onRing(index, rows, radius)]));
    const drawn = known.filter((edge) => points.has(edge.subject) && points.has(edge.object));
    const told = links.has(chosen) ? known.filter((edge) => touches(edge, chosen)) : drawn;

    function line(edge) {
      const [a, b] = [points.get(edge.subject), points.get(edge.object)];
      const d = `M${a.x},${a.y} Q0,${(a.y + b.y) / 3} ${b.x},${b.y}`;
      return svg("path", { d, class: touches(edge, chosen) && "chosen" }, svg("title", {}, sentence(edge)));
    }

    function node([iri, { x, y }]) {
      const label = shorten(name(iri), Math.floor((width / 2 - Math.abs(x) - 12) / LETTER));
      return svg(
        "g",
        { class: iri === chosen && "chosen", onclick: () => select(links.get(iri)) },
        svg("title", {}, name(iri)),
        svg("circle", { cx: x, cy: y, r: 6 }),
        svg("text", { x: x + 12 * Math.sign(x), y: y + 4, "text-anchor": x < 0 ? "end" : "start" }, label),
      );
    }

    const viewBox = [-width / 2, -height / 2, width, height].join(" ");
    const description = `${entities.length} entities and the KB's edges between them`;
    fill(
      picture,
      svg(
        "svg",
        { class: "graph", viewBox, height, role: "img", "aria-label": description },
        drawn.map(line),
        [...points].map(node),
      ),
      h(
        "ul",
        { class: "sentences muted" },
        told.slice(0, MOST_SENTENCES).map((edge) => h("li", {}, sentence(edge))),
        told.length > MOST_SENTENCES && h("li", {}, `and ${number(told.length - MOST_SENTENCES)} more`),
        links.size > entities.length &&
          h("li", {}, `The picture has ${entities.length} of this page's ${links.size} entities.`),
      ),
    );
  }

  function choose(iri) {
    chosen = iri;
    draw();
  }

  return { element, show, choose };
}

/** Down the left side and up the right, a line apart, so that no two labels collide. */
function onRing(index, rows, radius) {
  const left = index < rows;
  const y = ((left ? index : 2 * rows - 1 - index) - (rows - 1) / 2) * LINE;
  return { x: (left ? -radius : radius) * Math.sqrt(1 - ((2 * y) / (rows * LINE)) ** 2), y };
}
