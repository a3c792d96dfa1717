// One page of a text or a table, whose highlights are one stop for Tab and are walked with the arrow keys.

import { fill, h } from "../dom.js";
import { pager } from "../pager.js";
import { isShortcut } from "./inspector.js";
import { idOf } from "./link.js";
import { selectedSpan } from "./spans.js";
import { tablePages } from "./table.js";
import { textPages } from "./text.js";

const SELECTION_PAUSE_MS = 300;

/** `open` gets a link that was clicked, `select` one that was only reached, and `turned` the links of a new page. */
export function reader({ open, select, turned }) {
  const body = h("div", { class: "reader stack", onclick, onkeydown });
  const turning = pager("Page", (wanted) => {
    select(null);
    turn(wanted);
    body.scrollTop = 0;
  });
  let [pages, current, timer] = [[], 0, null];

  const linkAt = (target) => pages[current].links.find((link) => idOf(link) === target.dataset.id);
  const markOf = (link) => body.querySelector(`[data-id="${idOf(link)}"]`);

  function onclick({ target }) {
    if (target.dataset.id && !selectedSpan(body)) open(linkAt(target));
  }

  function onkeydown(event) {
    const link = linkAt(event.target);
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!link || !isShortcut(event) || !(by || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (!by) return open(link);
    const next = neighbour(link, by);
    select(next);
    focus(next);
  }

  document.addEventListener("selectionchange", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const span = selectedSpan(body);
      if (span) select(span);
    }, SELECTION_PAUSE_MS);
  });

  function show(item, keepPage) {
    pages = item.mentions ? textPages(item) : tablePages(item);
    turn(keepPage ? Math.min(current, pages.length - 1) : 0);
    if (!keepPage) body.scrollTop = 0;
  }

  function turn(wanted) {
    current = wanted;
    const scrolled = body.querySelector(".grid")?.scrollLeft;
    fill(body, pages[current].draw());
    if (scrolled) body.querySelector(".grid")?.scrollTo(scrolled, 0);
    body.querySelector("[data-id]")?.setAttribute("tabindex", 0);
    turning.show(current, pages.length);
    turned(pages[current].links);
  }

  function neighbour(link, by) {
    const links = pages.flatMap((page) => page.links);
    return links.at((links.indexOf(link) + by) % links.length);
  }

  function point(link) {
    body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!link) return;
    const page = pages.findIndex((page) => page.holds(link));
    if (page !== current) turn(page);
    const mark = markOf(link);
    if (!mark) return;
    body.querySelector('mark[tabindex="0"]').tabIndex = -1;
    Object.assign(mark, { tabIndex: 0, ariaCurrent: true });
    mark.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  const focus = (link) => (markOf(link) ?? body.querySelector('[tabindex="0"]'))?.focus();

  return { element: body, pager: turning.element, show, point, neighbour, focus };
}
