// A table with its linked cells, cut into pages.

import { grid, h, note } from "../dom.js";
import { localName, number, percent } from "../words.js";
import { highlight, idOf } from "./link.js";

const ROWS = 50;
const MOST_OTHER_COLUMNS = 40;

/** A stored table has no `rows`, only its linked cells. */
export function tablePages({ name, header, rows, cells, columns, relations }) {
  const cellsOfRow = Map.groupBy(cells, (cell) => cell.row);
  const linked = new Map(columns.map((column) => [column.column, column]));
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const others = Array(Math.min(width, MOST_OTHER_COLUMNS)).keys();
  const shown = [...new Set([...others, ...linked.keys()])].sort((a, b) => a - b);
  const body = rows.length
    ? [...rows.keys()].slice((header ?? -1) + 1)
    : [...cellsOfRow.keys()].sort((a, b) => a - b);
  const heading = (column) => linked.get(column)?.heading || rows[header]?.[column] || `Column ${column + 1}`;

  function typedHeading(column) {
    const type = linked.get(column)?.type;
    return [heading(column), " ", type && h("span", { class: "tag", title: type }, localName(type))];
  }

  const relation = ({ subject, predicate, object, share }) =>
    note(
      `${heading(subject)} → ${localName(predicate)} → ${heading(object)}, in ${percent(share)} of the rows`,
    );

  function page(index) {
    const numbers = body.slice(index * ROWS, (index + 1) * ROWS);
    const links = numbers.flatMap((row) => cellsOfRow.get(row) ?? []);
    function draw() {
      const marks = new Map(links.map((cell) => [idOf(cell), highlight(cell)]));
      const line = (row) => [
        h("small", {}, number(row + 1)),
        ...shown.map((column) => marks.get(idOf({ row, column })) ?? rows[row]?.[column]),
      ];
      return [
        grid(name, ["Row", ...shown.map(typedHeading)], numbers.map(line)),
        width > shown.length &&
          note(`${number(width - shown.length)} more columns, without links, are not shown.`),
        relations.map(relation),
      ];
    }
    return { links, draw, holds: (cell) => cell.row <= numbers.at(-1) };
  }

  return Array.from({ length: Math.ceil(body.length / ROWS) || 1 }, (_, index) => page(index));
}
