// One stored document.

import { get } from "../api.js";
import { h, title } from "../dom.js";
import { workbench } from "../links/workbench.js";
import { lastOnly } from "../notices.js";

export function documentView() {
  const newest = lastOnly();
  const bench = workbench();

  function enter(parameters) {
    const { key, ...place } = Object.fromEntries(parameters);
    bench.element.hidden = true;
    return newest(get("document", { key, explain: true }), (results) => {
      bench.show(results);
      bench.openAt(place);
    });
  }

  return { element: h("div", { class: "stack" }, title("Stored document"), bench.element), enter };
}
