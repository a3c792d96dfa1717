// The list of stored documents.

import { download, get, request } from "../api.js";
import { ask, button, fill, h, note, title } from "../dom.js";
import { attempt, oneAtATime, tell } from "../notices.js";
import { deleteDocument, documentHref, downloadNif } from "../stored.js";
import { count } from "../words.js";

export function documentsView() {
  const loading = oneAtATime();
  const heading = title("Stored documents");
  const summary = h("p", { class: "muted grow" });
  const list = h("ul", { class: "card listing", hidden: true });
  const more = button("Show more", () => loading("Loading", showMore), { hidden: true });
  const exportAll = () => attempt("Exporting", () => download(request("api/export"), "doser-export.ttl"));
  const exporting = button("Export all as NIF", exportAll, { hidden: true });
  let [total, next] = [0, null];

  function row({ key, kind, title }) {
    const name = title.trim() || "(blank)";
    const item = h(
      "li",
      { class: "row" },
      h(
        "div",
        { class: "grow" },
        h("a", { href: documentHref(key), dir: "auto" }, name),
        h("small", {}, `${kind} · ${key}`),
      ),
      button("NIF", () => downloadNif(key), { "aria-label": `Download as NIF: ${name}` }),
      button("Delete", () => confirmDeletion(key, name, item), { "aria-label": `Delete: ${name}` }),
    );
    return item;
  }

  async function confirmDeletion(key, name, item) {
    const warning = note(
      "Its text, links, corrections and earlier versions are removed. This cannot be undone.",
    );
    const accept = h("button", { class: "danger" }, "Delete for good");
    if (!(await ask("Delete this document?", accept, h("q", {}, name), warning))) return;
    attempt("Deleting", async () => {
      await deleteDocument(key);
      (item.nextElementSibling?.querySelector("a") ?? heading).focus();
      item.remove();
      total -= 1;
      summarise();
      tell("Deleted.");
    });
  }

  function summarise() {
    summary.textContent = total
      ? `${count(total, "document")}, the last changed first.`
      : "Nothing is stored yet. Link a text or a table, then store or correct it.";
    list.hidden = exporting.hidden = !total;
    more.hidden = next === null;
  }

  async function load(parameters) {
    const listing = await get("documents", parameters);
    ({ total, next } = listing);
    summarise();
    return listing.documents.map(row);
  }

  async function showMore() {
    const rows = await load({ before: next });
    list.append(...rows);
    rows[0]?.querySelector("a").focus();
  }

  return {
    element: h(
      "div",
      { class: "stack" },
      heading,
      h("div", { class: "row" }, summary, exporting),
      list,
      h("div", {}, more),
    ),
    enter: async () => fill(list, await load()),
  };
}
