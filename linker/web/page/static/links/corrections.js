// Sending the user's decision on a link.

import { put, remove } from "../api.js";
import { refreshTraining } from "../training.js";
import { count } from "../words.js";
import { idOf, linksOf, placeOf, verdict } from "./link.js";

export const itemsOf = ({ documents, tables }) => [...documents, ...tables];

export const findLink = (item, place) => linksOf(item).find((link) => idOf(link) === idOf(place));

/**
 * Resolves to the stored document or table as it is now; if `brief`, to a table with only this cell.
 * An undefined `entity` undoes the correction.
 */
export async function correct(key, link, { entity, times }, brief) {
  const place = { key, ...placeOf(link), repeats: times > 1, brief };
  const results = await (entity === undefined
    ? remove("correction", place)
    : put("correction", { ...place, entity, text: link.text }));
  refreshTraining();
  return itemsOf(results)[0];
}

/** What to tell the user of a link that was just corrected. */
export function outcome(before, after, { times }) {
  const words = `“${before.text}”${times > 1 ? ` in ${count(times, "place")}` : ""}`;
  if (!after) return `Removed the mention ${words}.`;
  return `${after.corrected ? "Saved" : "Undone for"} ${words}: ${verdict(after)}.`;
}

/** How often a document has this name with this link. */
export function timesIn(item, { text, entity, corrected }) {
  const isAlike = (link) => link.text === text && link.entity === entity && link.corrected === corrected;
  return linksOf(item).filter(isAlike).length;
}

/** A correction's reply has neither rankings nor a table's rows, so only its links are taken. */
export function withLinksOf(corrected, item) {
  const rankings = new Map(linksOf(item).map((link) => [idOf(link), link.ranking]));
  const links = linksOf(corrected).map((link) => ({ ...link, ranking: rankings.get(idOf(link)) }));
  if (item.mentions) return { ...item, mentions: links };
  const changed = new Map(links.map((link) => [idOf(link), link]));
  return { ...item, cells: item.cells.map((cell) => changed.get(idOf(cell)) ?? cell) };
}
