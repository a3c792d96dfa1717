// Picking words that the linker missed: by selecting them, or by typing them.

import { ask, fill, h } from "../dom.js";
import { count, firstWords, lastWords } from "../words.js";
import { codePoints } from "./text.js";

const LONGEST = 300;
const MOST_PLACES = 30;
const AROUND = 40;

const span = (start, text) => ({ start, end: start + codePoints(text), text, missed: true });

export function selectedSpan(container) {
  const text = container.querySelector(".text");
  const selection = getSelection();
  if (!text || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const words = range.toString();
  if (!text.contains(range.commonAncestorContainer) || !words.trim() || words.length > LONGEST) return null;
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  return span(
    Number(text.dataset.start) + codePoints(before.toString() + words.match(/^\s*/)[0]),
    words.trim(),
  );
}

export async function typedSpan(text) {
  const input = h("input", { required: true, autofocus: true, maxlength: LONGEST, oninput: find });
  const status = h("small", { role: "status" });
  const places = h("div", { class: "places", role: "radiogroup", "aria-label": "Where" });
  let matches = [];

  function find() {
    const words = input.value.trim();
    const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
    matches = words ? [...text.matchAll(pattern).take(MOST_PLACES)] : [];
    const found =
      matches.length < MOST_PLACES ? count(matches.length, "place") : `The first ${MOST_PLACES} places`;
    status.textContent = words && found;
    input.setCustomValidity(matches.length ? "" : "The text does not have these words.");
    fill(places, matches.map(place));
  }

  function place({ index, 0: words }, value) {
    const end = index + words.length;
    const around = [
      lastWords(text.slice(0, index), AROUND),
      h("strong", {}, words),
      firstWords(text.slice(end), AROUND),
    ];
    return h(
      "label",
      { class: "option" },
      h("input", { type: "radio", name: "place", value, checked: value === 0 }),
      h("span", {}, around),
    );
  }

  const accept = h("button", { class: "primary" }, "Find its entity");
  if (!(await ask("Add a mention", accept, h("label", {}, "Words in the text", input), status, places)))
    return null;
  const match = matches[places.querySelector(":checked").value];
  return span(codePoints(text.slice(0, match.index)), match[0]);
}
