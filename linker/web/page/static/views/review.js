// The queue of stored links, the least certain first.

import { get } from "../api.js";
import { button, fill, h, note, title } from "../dom.js";
import { correct, findLink, itemsOf, outcome } from "../links/corrections.js";
import { inspector } from "../links/inspector.js";
import { placeOf, stateOf, verdict } from "../links/link.js";
import { attempt, fail, oneAtATime, tell } from "../notices.js";
import { documentHref } from "../stored.js";
import { count, firstWords, lastWords } from "../words.js";

const AROUND_IN_LIST = 40;
const AROUND_IN_PANEL = 95;

export function reviewView() {
  const saving = oneAtATime();
  const panel = inspector({
    decide,
    repeatsByDefault: true,
    step: (by) => select(doubts.at((doubts.indexOf(selected) + by) % doubts.length)),
  });
  const list = h("ol", { class: "choices", "aria-label": "Links to review" });
  const summary = note();
  const more = button("Load the next links", () => attempt("Loading", enter));
  const queue = h("div", { class: "card stack" }, list, h("div", {}, more));
  const split = h("div", { class: "split review", hidden: true }, panel.element, queue);
  let [doubts, selected, explained] = [[], null, new Map()];

  const placeIn = ({ link, row, column }) => placeOf({ ...link, row, column });

  const excerpt = ({ before, link, after }, most) =>
    h(
      "span",
      { dir: "auto" },
      lastWords(before, most),
      h("mark", { class: stateOf(link) }, link.text),
      firstWords(after, most),
    );

  function row(doubt) {
    const onclick = () => {
      select(doubt);
      panel.element.focus();
    };
    const words = h(
      "span",
      { class: "grow" },
      excerpt(doubt, AROUND_IN_LIST),
      " ",
      h("small", {}, `→ ${verdict(doubt.link)}`, doubt.times > 1 && ` · ${count(doubt.times, "place")}`),
    );
    return h(
      "li",
      {},
      button(words, onclick, { class: "choice", "aria-current": doubt === selected && "true" }),
    );
  }

  function select(doubt) {
    selected = doubt;
    fill(list, doubts.map(row));
    const whole = h("a", { href: documentHref(doubt.key, placeIn(doubt)) }, "Open the document");
    panel.show(
      doubt.link,
      h("blockquote", {}, excerpt(doubt, AROUND_IN_PANEL), h("small", {}, whole)),
      doubt.times,
    );
    if (!doubt.link.ranking) rank(doubt).catch(fail);
  }

  /** Rivals are not stored. They follow once the document has been ranked again, and no decision waits for them. */
  async function rank(doubt) {
    if (!explained.has(doubt.key))
      explained.set(doubt.key, get("document", { key: doubt.key, explain: true }));
    const [item] = itemsOf(await explained.get(doubt.key));
    doubt.link.ranking = findLink(item, placeIn(doubt))?.ranking ?? [];
    if (doubt === selected) panel.showRanking(doubt.link);
  }

  function decide(decision) {
    const doubt = selected;
    saving("Saving", async () => {
      const place = { ...placeIn(doubt), text: doubt.link.text };
      const link = findLink(await correct(doubt.key, place, decision, true), place);
      tell(outcome(doubt.link, link, decision));
      doubt.times = decision.times;
      doubt.link = { ...link, ranking: doubt.link.ranking };
      const open = [...doubts.slice(doubts.indexOf(doubt)), ...doubts].find((other) => !other.link.corrected);
      select(open ?? doubt);
      if (!open) more.focus();
    });
  }

  async function enter() {
    doubts = (await get("review")).links;
    explained = new Map();
    split.hidden = !doubts.length;
    summary.textContent = doubts.length
      ? "The least certain stored links come first. Confirm or correct a few, then retrain."
      : "There is nothing to review. The links of stored documents come here.";
    if (!doubts.length) return;
    select(doubts[0]);
    panel.element.focus({ preventScroll: true });
  }

  return { element: h("div", { class: "stack" }, title("Review"), summary, split), enter };
}
