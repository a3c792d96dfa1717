// A link, in a text or in a cell: its place, its state and its highlight.

import { h } from "../dom.js";
import { percent } from "../words.js";

const SURE = 0.7;

export const STATES = { sure: "Likely", unsure: "Uncertain", nil: "No entity", corrected: "Yours" };

export const linksOf = (item) => item.mentions ?? item.cells;

export const placeOf = ({ start, end, row, column }) => (row == null ? { start, end } : { row, column });

export const idOf = (link) => Object.values(placeOf(link)).join();

export function stateOf(link) {
  if (link.corrected) return link.entity ? "corrected" : "corrected nil";
  if (!link.entity) return "nil";
  return link.confidence < SURE ? "unsure" : "sure";
}

export function verdict(link) {
  const entity = link.entity ? (link.label ?? link.entity) : "no entity";
  if (link.corrected) return `${entity}, set by you`;
  return link.entity ? `${entity}, ${percent(link.confidence)}` : entity;
}

/** Not a <button>, whose text could neither be selected nor break across lines. */
export function highlight(link) {
  const attributes = { class: stateOf(link), role: "button", tabindex: -1, "data-id": idOf(link) };
  return h(
    "mark",
    { ...attributes, title: verdict(link), "aria-label": `${link.text}: ${verdict(link)}` },
    link.text,
  );
}

export const legend = () =>
  h(
    "p",
    { class: "legend row" },
    Object.entries(STATES).map(([state, name]) => h("mark", { class: state }, name)),
  );
