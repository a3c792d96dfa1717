// Linked documents and tables, to read and correct. Nothing is stored until the user asks or corrects.

import { button, fill, h, note } from "../dom.js";
import { oneAtATime, tell } from "../notices.js";
import { pager } from "../pager.js";
import { downloadNif, onDeleted } from "../stored.js";
import { count } from "../words.js";
import { correct, findLink, itemsOf, outcome, timesIn, withLinksOf } from "./corrections.js";
import { graph } from "./graph.js";
import { inspector } from "./inspector.js";
import { legend, linksOf } from "./link.js";
import { reader } from "./reader.js";
import { typedSpan } from "./spans.js";

const HELP = [
  "Choose a highlight to see its entity, its rivals and why it won, or to correct it.",
  "Select words that were missed to link them.",
  "By keyboard: Tab to the highlights, ← and → to move, Enter to open one, Esc to go back.",
];

export function workbench() {
  const saving = oneAtATime();
  const panel = inspector({ decide, step: (by) => select(pages.neighbour(selected, by)), close });
  const picture = graph(open);
  const pages = reader({ open, select, turned: picture.show });
  const turning = pager("Document", turn);
  const toolbar = h("header", { class: "row", tabindex: -1 });
  const footer = h("footer", { class: "row spread" }, legend(), pages.pager);
  const paper = h(
    "section",
    { class: "card stack", "aria-label": "Linked document" },
    turning.element,
    toolbar,
    pages.element,
    footer,
  );
  const element = h(
    "div",
    { class: "split workbench", hidden: true },
    h("div", { class: "stack" }, paper, picture.element),
    panel.element,
  );
  let [items, current, selected, linkAndStore] = [[], 0, null, null];

  onDeleted((key) => {
    for (const item of items) if (item.key === key) item.key = null;
    drawToolbar();
  });

  /** `storing` links the same input again and stores it. Results that are stored already need none. */
  function show(results, storing) {
    [items, linkAndStore] = [itemsOf(results), storing];
    element.hidden = !items.length;
    if (!items.length) return tell("There is no text or table in it.");
    turn(0);
  }

  function turn(wanted) {
    current = wanted;
    turning.show(current, items.length);
    draw(false);
    select(null);
  }

  function draw(keepPage) {
    pages.show(items[current], keepPage);
    drawToolbar();
  }

  function drawToolbar() {
    const item = items[current];
    if (!item) return;
    const name = item.mentions ? item.id : [item.name, item.sheet].filter(Boolean).join(", ");
    const links = count(linksOf(item).filter((link) => link.entity).length, "link");
    const storage = item.key ? "Stored" : `Not stored. A correction stores ${everything()}.`;
    fill(
      toolbar,
      h("div", { class: "grow" }, h("h2", {}, links), h("small", {}, name ? `${name} · ` : "", storage)),
      item.mentions && button("Add a mention", addMention),
      item.key ? button("Download NIF", () => downloadNif(item.key)) : linkAndStore && button("Store", store),
    );
  }

  const everything = () => (items.length > 1 ? `all ${count(items.length, "document")} of the file` : "it");

  function select(link) {
    selected = link?.missed ? (findLink(items[current], link) ?? link) : link;
    if (selected) panel.show(selected, null, timesIn(items[current], selected));
    else
      panel.show(
        null,
        HELP.map((line) => note(line)),
      );
    pages.point(selected);
    picture.choose(selected?.entity);
  }

  function open(link) {
    select(link);
    panel.element.focus({ preventScroll: true });
  }

  function close() {
    pages.focus(selected);
    select(null);
  }

  async function addMention() {
    const span = await typedSpan(items[current].text);
    if (span) open(span);
  }

  /** Changes `list` in place: by the time that the server answers, other results may be on show. */
  async function storeAll(list) {
    const what = list.length > 1 ? count(list.length, "document") : "the document";
    itemsOf(await linkAndStore()).forEach((item, index) => (list[index] = item));
    const replaced = list.filter((item) => item.storage === "superseded").length;
    return `Stored ${what}${replaced ? `, in place of ${count(replaced, "older text")} with the same id` : ""}.`;
  }

  function refresh() {
    draw(true);
    select((selected && findLink(items[current], selected)) ?? null);
  }

  function store() {
    saving("Storing", async () => {
      tell(await storeAll(items));
      refresh();
      toolbar.focus();
    });
  }

  function decide(decision) {
    const [list, index, link] = [items, current, selected];
    saving("Saving", async () => {
      const stored = list[index].key ? "" : await storeAll(list);
      drawToolbar();
      const corrected = await correct(list[index].key, link, decision, !(decision.times > 1));
      list[index] = withLinksOf(corrected, list[index]);
      refresh();
      tell(`${stored} ${outcome(link, findLink(list[index], link), decision)}`.trim());
    });
  }

  function openAt(place) {
    const link = findLink(items[current], place);
    if (link) open(link);
  }

  return { element, show, openAt, focus: () => toolbar.focus() };
}
