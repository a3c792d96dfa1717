// Shows the view that the URL's fragment names. A view is kept once it is made, with what was typed into it.

import { attempt } from "./notices.js";
import { refreshTraining } from "./training.js";
import { documentView } from "./views/document.js";
import { documentsView } from "./views/documents.js";
import { kbView } from "./views/kb.js";
import { linkView } from "./views/link.js";
import { reviewView } from "./views/review.js";
import { sparqlView } from "./views/sparql.js";

const VIEWS = new Map([
  ["link", linkView],
  ["review", reviewView],
  ["documents", documentsView],
  ["documents/open", documentView],
  ["sparql", sparqlView],
  ["kb", kbView],
]);
const made = new Map();

function route() {
  const [wanted, parameters] = location.hash.slice(1).split("?");
  const name = VIEWS.has(wanted) ? wanted : "link";
  if (!made.has(name)) made.set(name, VIEWS.get(name)());
  const view = made.get(name);
  document.querySelector("main").replaceChildren(view.element);
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#${name.split("/")[0]}` ? "page" : null;
  }
  const heading = view.element.querySelector("h1");
  document.title = `${heading.textContent} · DoSeR`;
  attempt("Loading", () => view.enter(new URLSearchParams(parameters)));
  return heading;
}

addEventListener("hashchange", () => route().focus());

// A file may be dropped on any view. Left alone, the browser would leave the page to show it.
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  history.pushState(null, "", "#link");
  route();
  made.get("link").take(event.dataTransfer.files);
});

route();
refreshTraining();
