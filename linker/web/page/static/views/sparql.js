// The SPARQL editor.

import { JSON_RESULTS, download, query } from "../api.js";
import { button, fill, form, grid, h, note, title } from "../dom.js";
import { iriLink } from "../kb/entity.js";
import { ANY_TRIPLES, LINK_QUERIES, kbQueries } from "../kb/examples.js";
import { overview } from "../kb/lookup.js";
import { attempt, lastOnly } from "../notices.js";
import { pager } from "../pager.js";
import { count, shorten } from "../words.js";

const ROWS = 100;
const LONGEST_VALUE = 1000;
const LONGEST_TURTLE = 50_000;

export function sparqlView() {
  const newest = lastOnly();
  const editor = h("textarea", {
    class: "code",
    rows: 9,
    required: true,
    spellcheck: "false",
    "aria-label": "Query",
  });
  const ofKb = h("div", { class: "row" });
  const answer = h("section", {
    class: "card stack",
    "aria-label": "Answer",
    "aria-live": "polite",
    hidden: true,
  });
  const example = ({ label, text }) =>
    button(shorten(label, 40), () => run((editor.value = text)), { class: "chip" });
  let offered = null;

  function run(text) {
    attempt("Querying", () =>
      newest(ask(text), (parts) => {
        answer.hidden = false;
        fill(answer, parts);
      }),
    );
  }

  async function offerExamples() {
    const kb = await overview();
    const candidates = kbQueries(kb);
    editor.value ||= (candidates[0] ?? ANY_TRIPLES).text;
    fill(ofKb, h("small", {}, "The KB:"), example(ANY_TRIPLES));
    for (const candidate of candidates) {
      if ((await (await query(candidate.probe, JSON_RESULTS)).json()).boolean)
        ofKb.append(example(candidate));
    }
  }

  const controls = h(
    "div",
    { class: "row" },
    h("button", { class: "primary", title: "Ctrl+Enter" }, "Run"),
    h("small", {}, "Predeclared: rdf, rdfs, owl, skos, xsd, nif, itsrdf, csvw, doser"),
  );
  const element = h(
    "div",
    { class: "stack" },
    title("Query the links and the KB"),
    ofKb,
    h("div", { class: "row" }, h("small", {}, "Stored links:"), LINK_QUERIES.map(example)),
    form({ class: "stack" }, () => run(editor.value), editor, controls),
    answer,
  );
  return { element, enter: () => (offered ??= offerExamples()) };
}

async function ask(text) {
  const saving = (label, type, name, parameters) =>
    button(label, () => attempt("Fetching", () => download(query(text, type, parameters), name)));
  const header = (summary, ...others) =>
    h("header", { class: "row" }, h("h2", { class: "grow" }, summary), others);
  let reply;
  try {
    reply = await query(text, `${JSON_RESULTS}, text/turtle`);
  } catch (error) {
    return h("pre", { class: "code failed", role: "alert" }, error.message);
  }
  if (!reply.headers.get("Content-Type").startsWith(JSON_RESULTS)) {
    const turtle = h("pre", { class: "code" }, shorten(await reply.text(), LONGEST_TURTLE));
    return [header("Triples", saving("Download Turtle", "text/turtle", "answer.ttl")), turtle];
  }
  const { head, results, boolean } = await reply.json();
  if (!results) return header(boolean ? "Yes" : "No");
  if (!results.bindings.length)
    return [header("No rows"), note("Queries see the KB and the stored documents only.")];
  return [
    header(
      count(results.bindings.length, "row"),
      saving("Download CSV", "text/csv", "answer.csv", { spreadsheet: true }),
    ),
    rows(head.vars, results.bindings),
  ];
}

function rows(variables, bindings) {
  const body = h("div", { "aria-live": "off" });
  const turning = pager("Page", turn);

  function turn(page) {
    const shown = bindings.slice(page * ROWS, (page + 1) * ROWS);
    fill(
      body,
      grid(
        "Rows",
        variables,
        shown.map((binding) => variables.map((name) => term(binding[name]))),
      ),
    );
    turning.show(page, Math.ceil(bindings.length / ROWS));
  }

  turn(0);
  return [turning.element, body];
}

function term(bound) {
  if (!bound) return "";
  const { type, value, "xml:lang": language } = bound;
  if (type === "uri") return iriLink(value);
  if (type === "bnode") return `_:${value}`;
  if (type === "triple")
    return ["<<( ", [value.subject, value.predicate, value.object].map((part) => [term(part), " "]), ")>>"];
  return [shorten(value, LONGEST_VALUE), language && h("span", { class: "muted" }, ` @${language}`)];
}
