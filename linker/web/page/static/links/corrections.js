// Sending the user's decision on a link.

import { put, remove } from "../api.js";
import { refreshTraining } from "../training.js";
import { idOf, linksOf, placeOf, verdict } from "./link.js";

export const itemsOf = ({ documents, tables }) => [...documents, ...tables];

export const findLink = (item, place) => linksOf(item).find((link) => idOf(link) === idOf(place));

/** Resolves to the stored document or table as it is now. An undefined `entity` undoes the correction. */
export async function correct(key, link, entity) {
  const place = { key, ...placeOf(link) };
  const results = await (entity === undefined
    ? remove("correction", place)
    : put("correction", { ...place, entity }));
  refreshTraining();
  return itemsOf(results)[0];
}

/** What to tell the user of a link that was just corrected. */
export function outcome(before, after) {
  if (!after) return `Removed the mention “${before.text}”.`;
  return after.corrected
    ? `Saved “${after.text}”: ${verdict(after)}.`
    : `Undone. “${after.text}” is ${verdict(after)}.`;
}

/** A correction's reply has neither rankings nor a table's rows, so only its links are taken. */
export function withLinksOf(corrected, item) {
  const rankings = new Map(linksOf(item).map((link) => [idOf(link), link.ranking]));
  const links = linksOf(corrected).map((link) => ({ ...link, ranking: rankings.get(idOf(link)) }));
  return { ...item, [item.mentions ? "mentions" : "cells"]: links };
}
