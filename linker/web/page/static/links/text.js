// A text with its links, cut into pages. The server counts code points, where JavaScript counts UTF-16 units.

import { h } from "../dom.js";
import { highlight } from "./link.js";

const PAGE = 6000;
const SLACK = 1000;

export const codePoints = (text) => Array.from(text).length;

export function textPages({ text, mentions }) {
  const points = /[\ud800-\udbff]/.test(text) ? Array.from(text) : text;
  const slice = (start, end) =>
    points === text ? text.slice(start, end) : points.slice(start, end).join("");
  const links = mentions.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const pages = [];
  let [start, next] = [0, 0];
  do {
    const first = next;
    let end = pageEnd(start);
    while (next < links.length && links[next].start < end) end = Math.max(end, links[next++].end);
    pages.push(page(start, end, links.slice(first, next)));
    start = end;
  } while (start < points.length);
  return pages;

  function pageEnd(start) {
    const cut = start + PAGE;
    if (cut + SLACK >= points.length) return points.length;
    const ahead = slice(cut, cut + SLACK);
    const gap = ["\n", ". ", " "].find((gap) => ahead.includes(gap));
    return gap ? cut + codePoints(ahead.slice(0, ahead.indexOf(gap))) + gap.length : cut;
  }

  function page(start, end, links) {
    function draw() {
      const [parts, overlapping] = [[], []];
      let done = start;
      for (const link of links) {
        if (link.start < done) {
          overlapping.push(highlight(link));
        } else {
          parts.push(slice(done, link.start), highlight(link));
          done = link.end;
        }
      }
      return [
        h("div", { class: "text", dir: "auto", "data-start": start }, parts, slice(done, end)),
        overlapping.length > 0 && h("p", { class: "row muted" }, "Overlapping:", overlapping),
      ];
    }
    return { links, draw, holds: (span) => span.start < end };
  }
}
