// Trying a text or a file.

import { post, upload } from "../api.js";
import { button, fill, form, h, title } from "../dom.js";
import { exampleTexts } from "../kb/examples.js";
import { overview } from "../kb/lookup.js";
import { MOST_CANDIDATES } from "../links/ranking.js";
import { workbench } from "../links/workbench.js";
import { attempt, fail, lastOnly } from "../notices.js";
import { shorten } from "../words.js";

const EXPLAINED = { explain: true, top: MOST_CANDIDATES };
// A browser takes seconds to lay out a book in a text box.
const LONGEST_PASTE = 100_000;

export function linkView() {
  const newest = lastOnly();
  const bench = workbench();
  const placeholder = "Paste a text, or drop a file: text, JSON Lines, NIF, CSV, TSV, xlsx or HTML";
  const box = h("textarea", {
    rows: 3,
    required: true,
    dir: "auto",
    "aria-label": "Text to link",
    placeholder,
    onpaste,
  });
  const picker = h("input", { type: "file", hidden: true, onchange: () => take(picker.files) });
  const examples = h("span", { class: "row examples" });
  const controls = h(
    "div",
    { class: "row" },
    h("button", { class: "primary", title: "Ctrl+Enter" }, "Link"),
    button("Open a file", () => picker.click()),
    picker,
    examples,
  );
  const input = form({ class: "stack" }, () => linkText(box.value), box, controls);

  function link(doing, send) {
    return attempt(doing, () =>
      newest(send(false), (results) => {
        bench.show(results, () => send(true));
        bench.focus();
      }),
    );
  }

  function linkText(text) {
    link("Linking", async (store) => ({
      documents: [await post("link", { text, store, ...EXPLAINED })],
      tables: [],
    }));
  }

  function onpaste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (text.length <= LONGEST_PASTE) return;
    event.preventDefault();
    linkText(box.value.slice(0, box.selectionStart) + text + box.value.slice(box.selectionEnd));
  }

  function take([file, ...others]) {
    if (others.length) return fail(new Error("Drop one file at a time. `doser link` takes many at once."));
    if (!file) return;
    // Read once: what is stored later is what was shown, even if the file changes meanwhile.
    const bytes = file.arrayBuffer();
    picker.value = "";
    link(`Linking ${file.name}`, async (store) =>
      upload("file", { name: file.name, store, ...EXPLAINED }, await bytes),
    );
  }

  function example({ label, text }) {
    return button(shorten(label, 28), () => linkText((box.value = text)), { class: "chip" });
  }

  async function enter() {
    const texts = exampleTexts(await overview());
    fill(examples, texts.length > 0 && h("small", {}, "Try:"), texts.map(example));
  }

  return {
    element: h("div", { class: "stack" }, title("Link a text or a table"), input, bench.element),
    enter,
    take,
  };
}
