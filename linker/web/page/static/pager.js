// Turning the pages of something that is too long to draw at once.

import { button, h } from "./dom.js";
import { number } from "./words.js";

export function pager(noun, turn) {
  let [page, pages] = [0, 1];
  const go = (wanted) => turn(Math.max(0, Math.min(pages - 1, wanted)));
  const onchange = () => go(Math.floor(input.valueAsNumber || 1) - 1);
  const input = h("input", { type: "number", min: 1, onchange });
  const total = h("span");
  const previous = button("‹", () => go(page - 1), { "aria-label": `Previous ${noun.toLowerCase()}` });
  const next = button("›", () => go(page + 1), { "aria-label": `Next ${noun.toLowerCase()}` });
  const element = h(
    "div",
    { class: "pager row", hidden: true },
    previous,
    h("label", {}, noun, input),
    total,
    next,
  );

  function show(current, all) {
    [page, pages] = [current, all];
    element.hidden = pages < 2;
    input.value = page + 1;
    input.max = pages;
    total.textContent = `of ${number(pages)}`;
    // Not `disabled`, which would drop the keyboard's focus.
    previous.ariaDisabled = page === 0;
    next.ariaDisabled = page === pages - 1;
  }

  return { element, show };
}
