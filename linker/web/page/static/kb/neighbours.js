// What an entity has edges to. Where a KB has no descriptions, as in a gazetteer, only that tells namesakes apart.

import { JSON_RESULTS, query } from "../api.js";
import { iriRef } from "./examples.js";
import { entity, once, overview } from "./lookup.js";

const MOST_READ = 12;
const MOST_NAMED = 4;
let batch = null;
let previous = Promise.resolve();

/** The labels of a few, by the rarest predicates first, which are the most telling. */
export const neighbours = (iri) =>
  once(`neighbours of ${iri}`, async () => {
    const rows = (await batched(iri)).filter((row) => row.of.value === iri);
    const others = [...new Set(rows.map((row) => row.other.value))].slice(0, MOST_NAMED);
    const replies = await Promise.allSettled(others.map(entity));
    return replies.flatMap((reply) => reply.value?.label ?? []);
  });

/** A query costs the server a process, so one at a time asks for all the entities that are waiting. */
function batched(iri) {
  if (!batch) {
    const iris = [];
    const gathered = Promise.allSettled([previous, new Promise((resolve) => setTimeout(resolve, 60))]);
    previous = gathered.then(() => {
      batch = null;
      return edgesFrom(iris);
    });
    batch = iris;
  }
  batch.push(iri);
  return previous;
}

async function edgesFrom(iris) {
  const predicates = (await overview()).predicates.map(({ term }) => term.iri);
  const filter = `FILTER (isIRI(?other) && ?by IN (${predicates.map(iriRef)}))`;
  const part = (ref) =>
    `{ SELECT (${ref} AS ?of) ?by ?other { ${ref} ?by ?other ${filter} } LIMIT ${MOST_READ} }`;
  const reply = await query(`SELECT * { ${iris.map(iriRef).map(part).join(" UNION ")} }`, JSON_RESULTS);
  const rank = (row) => predicates.indexOf(row.by.value);
  return (await reply.json()).results.bindings.sort((a, b) => rank(b) - rank(a));
}
