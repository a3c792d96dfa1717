// Why the best candidate won: its evidence, less the runner-up's.

import { bar, h, note } from "../dom.js";

const FAINT = 0.05;

export function evidence([best, second]) {
  const kinds = Object.keys({ ...best.evidence, ...second?.evidence });
  const leads = kinds
    .map((kind) => ({ kind, lead: (best.evidence[kind] ?? 0) - (second?.evidence[kind] ?? 0) }))
    .filter(({ lead }) => Math.abs(lead) >= FAINT)
    .sort((a, b) => b.lead - a.lead);
  const scale = Math.max(1, ...leads.map(({ lead }) => Math.abs(lead)));
  const row = ({ kind, lead }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, kind),
      h("td", {}, bar(Math.abs(lead) / scale, lead < 0 ? "against" : "")),
      h("td", {}, `${lead < 0 ? "−" : "+"}${Math.abs(lead).toFixed(1)}`),
    );
  if (!leads.length) return note("No kind of evidence sets it apart.");
  const caption = second ? "Its lead over the second candidate, in log odds" : "Its evidence, in log odds";
  return h("table", { class: "figures" }, h("caption", {}, caption), h("tbody", {}, leads.map(row)));
}
