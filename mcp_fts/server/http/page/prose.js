// A document's text as paragraphs, headings and code blocks, with its matches marked.

import { h } from "./dom.js";
import { overlap } from "./marks.js";
import { table, tablesAmong } from "./tables.js";

const FENCED = /^.*\n([^]*?)\n.*$/d;
const PARAGRAPH = /^.*\S.*(?:\n.*\S.*)*/gm;
const HASHED = /^#{1,6} +(.*)/d;
const RULE = /^[-=~^*#+|:\s]+$/;  // below a heading, or around a drawn table
const STARTS_ITEM = /^\s*(?:[-*•>|#]|\d+[.)]\s)|^\s{2}|^[\w-]+: /;
const WRAPPED_FROM = 60; // characters; a shorter line was ended on purpose

/**
 * The elements for the text from `start` to `end`. Those that touch a span of `here` get that class.
 * `spans` say where headings, code and rows stand, and no paragraph goes on past one of `breaks`.
 * Blocks and rows have their offset as `data-at`.
 */
export function prose(text, marks, { start = 0, end = text.length, isCode, here = [], spans = [], breaks = [] }) {
  const attributes = (at, piece) => {
    const isHere = here.some((span) => overlap(span, { start: at, end: at + piece.length }));
    return { class: isHere && "here", dir: "auto", "data-at": at };
  };
  const content = (at, piece) => marked(piece, at, marks);
  const own = spans.filter((span) => overlap(span, { start, end })).map((span) => ({ ...span, start: Math.max(span.start, start), end: Math.min(span.end, end) }));
  const listing = ([from, to]) => ({ tag: "pre", at: from, text: text.slice(from, to).trimEnd() });
  const found = isCode ? stretches(start, end, breaks).map(listing) : blocks(text, start, end, own, breaks);
  return Array.from(found, (block) =>
    block.rows ? table(block, text, attributes, content) : h(block.tag, attributes(block.at, block.text), content(block.at, block.text)),
  );
}

/** The stretch from `start` to `end`, cut at the breaks, as pairs of offsets. */
function stretches(start, end, breaks) {
  const starts = [start, ...breaks.filter((at) => start < at && at < end)];
  return starts.map((from, n) => [from, starts[n + 1] ?? end]);
}

function* blocks(text, start, end, spans, breaks) {
  const between = (first, last) => stretches(first, last, breaks).flatMap(([from, to]) => [...paragraphs(text.slice(from, to), from)]);
  const others = spans.filter((span) => span.kind === "heading" || span.kind === "code");
  let done = start;
  for (const block of [...tablesAmong(spans, text), ...others].sort((one, other) => one.start - other.start)) {
    yield* between(done, block.start);
    yield block.rows ? block : withoutMarkup(block, text.slice(block.start, block.end));
    done = block.end;
  }
  yield* between(done, end);
}

/** A heading without its hashes, or code without its fences. */
function withoutMarkup({ kind, start }, written) {
  const inner = kind === "heading" ? HASHED.exec(written) : /^\s*[`~]{3}[^]*[`~]{3}\s*$/.test(written) && FENCED.exec(written);
  return { tag: kind === "heading" ? "h3" : "pre", at: start + (inner ? inner.indices[1][0] : 0), text: inner ? inner[1] : written };
}

function* paragraphs(text, offset) {
  for (const { 0: paragraph, index } of text.matchAll(PARAGRAPH)) {
    if (RULE.test(paragraph)) continue;
    if (isIndented(paragraph)) yield { tag: "pre", at: offset + index, text: paragraph };
    else yield { tag: "p", at: offset + index, text: unwrapped(paragraph) };
  }
}

/** As code is in Markdown and reStructuredText. */
const isIndented = (paragraph) => paragraph.split("\n").every((line) => /^(?: {4}|\t)/.test(line));

/** With a space for each line break that only ends a full line. The length stays, so marks still fit. */
function unwrapped(paragraph) {
  const lines = paragraph.split("\n");
  const runsOn = (n) => lines[n].length >= WRAPPED_FROM && !STARTS_ITEM.test(lines[n + 1]);
  return lines.map((line, n) => (n + 1 === lines.length ? line : line + (runsOn(n) ? " " : "\n"))).join("");
}

function marked(text, at, marks) {
  const pieces = [];
  let done = 0;
  for (const mark of marks) {
    const [start, end] = [Math.max(mark.start - at, done), Math.min(mark.end - at, text.length)];
    if (start >= end) continue;
    pieces.push(text.slice(done, start), h("mark", { class: mark.current && "current" }, text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}
