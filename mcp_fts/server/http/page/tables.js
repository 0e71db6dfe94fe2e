// Rows of a document's text as a table. The server says where tables are, and what their headers say.

import { h } from "./dom.js";
import { overlap } from "./marks.js";

const RULE = /^[-=+|: ]+$/;

/** A paragraph, split into what lies outside `tables` and blocks of rows, which have a `header`. */
export function* aroundTables(block, text, tables) {
  const whole = { start: block.at, end: block.at + block.text.length };
  const outside = (start, end) => ({ ...block, at: start, text: block.text.slice(start - block.at, end - block.at).trimEnd() });
  let done = whole.start;
  for (const { start, end, header } of joined(tables.filter((each) => overlap(each, whole)), text)) {
    if (start > done) yield outside(done, start);
    const at = Math.max(start, done);
    yield { at, header, text: text.slice(at, Math.min(end, whole.end)) };
    done = end + 1;
  }
  if (done < whole.end) yield outside(done, whole.end);
}

/** A long table comes in one part for each chunk. */
function joined(tables, text) {
  const whole = [];
  for (const each of tables) {
    const last = whole.at(-1);
    if (last?.header === each.header && !text.slice(last.end, each.start).trim()) last.end = each.end;
    else whole.push({ ...each });
  }
  return whole;
}

/** `attributes` and `content` take an offset and the text there. */
export function table({ at, text, header }, attributes, content) {
  const lines = [...text.matchAll(/.+/g)].filter(([line]) => !RULE.test(line));
  const row = (tag, { 0: line, index }) =>
    h("tr", attributes(at + index, line), cells(line).map((cell) => h(tag, {}, content(at + index + cell.at, cell.text))));
  const head =
    lines[0]?.[0].trim() === header ? row("th", lines.shift()) : h("tr", {}, cells(header).map((cell) => h("th", {}, cell.text)));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, lines.map((line) => row("td", line))));
}

/** With their offsets in the row. Markdown puts bars around a row too. */
function cells(row) {
  const isFramed = /^\s*\|.*\|\s*$/.test(row);
  let at = 0;
  const found = row.split(isFramed ? "|" : /(?<=^| )\|(?= |$)/).map((text) => ({ text, at: (at += text.length + 1) - text.length - 1 }));
  return isFramed ? found.slice(1, -1) : found;
}
