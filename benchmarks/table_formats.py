"""Time reading and writing a table in each format, without linking."""

import io
import time

from linker import Link, LinkedTable, Table, write_tables
from linker.documents.formats import TABLE_FORMATS
from linker.documents.tables.model import Cell, Column
from linker.documents.tables.reading import parse_tables


def answered(table: Table) -> LinkedTable:
    texts = ((row, table.rows[row][0]) for row in table.body())
    cells = tuple(
        Cell(row, 0, Link(0, len(text), text, f"http://example.org/kb/{row}", 0.9, text, ("urn:City",)))
        for row, text in texts
    )
    return LinkedTable(table, cells, (Column(0, "City", "urn:City", 1),), (), "auto")


def seconds_to_write(result: LinkedTable, output_format: str) -> float:
    start = time.process_time()
    write_tables(result, output_format, io.BytesIO())
    return time.process_time() - start


def main() -> None:
    for size in (10_000, 100_000):
        body = [[f"Town {n}", "Texas", str(n), "1.5", f"a, b {n}"] for n in range(size)]
        table = Table([["City", "State", "People", "Area", "Note"], *body])
        for name in TABLE_FORMATS:
            file = io.BytesIO()
            write_tables(LinkedTable(table, (), (), (), "auto"), name, file)
            file.seek(0)
            start = time.process_time()
            (read,) = parse_tables(file, name, name="towns", place="towns")
            reading, writing = time.process_time() - start, seconds_to_write(answered(read), name)
            print(f"{size:>8,} rows  {name:6} read {reading:.2f} s  write {writing:.2f} s")
        for name in ("jsonl", "turtle"):
            print(f"{size:>8,} rows  {name:6} write {seconds_to_write(answered(table), name):.2f} s")


if __name__ == "__main__":
    main()
