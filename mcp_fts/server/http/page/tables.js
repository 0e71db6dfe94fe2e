// Rows of a document's text as a table. The server says where the rows and their cells are.

import { h } from "./dom.js";

/** The runs of rows that share their columns, each as a block with its `start` and `end`. */
export function tablesAmong(spans, text) {
  const tables = [];
  for (const span of spans.filter((each) => each.kind === "row" || each.kind === "header")) {
    const last = tables.at(-1);
    const goesOn = last?.columns.join() === span.columns.join() && !/[^\s|:=+-]/.test(text.slice(last.end, span.start));
    if (!goesOn) tables.push({ tag: "table", start: span.start, columns: span.columns, rows: [] });
    tables.at(-1).rows.push(span);
    tables.at(-1).end = span.end;
  }
  return tables;
}

/** `attributes` and `content` take an offset and the text there. */
export function table({ rows, columns }, text, attributes, content) {
  const isNumbered = rows.some((each) => each.row);
  const numbered = (row) => isNumbered && h("th", { class: "row-number", scope: "row" }, row && String(row));
  const row = (tag) => (span) =>
    h(
      "tr",
      { ...attributes(span.start, text.slice(span.start, span.end)), "data-row": span.row },
      numbered(span.row),
      [span.start - 1, ...span.bars].map((bar, n) => h(tag, {}, content(bar + 1, text.slice(bar + 1, span.bars[n] ?? span.end)))),
    );
  const [head, body] = ["header", "row"].map((kind) => rows.filter((each) => each.kind === kind));
  // A part of a long table stands under the names of its columns too.
  const names = head.length ? head.map(row("th")) : columns.length > 0 && h("tr", {}, numbered(), columns.map((name) => h("th", {}, name)));
  return h("table", {}, h("thead", {}, names), h("tbody", {}, body.map(row("td"))));
}
