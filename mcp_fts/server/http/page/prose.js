// A document's text as paragraphs, headings and code blocks, with its matches marked.

import { h } from "./dom.js";
import { overlap } from "./marks.js";
import { aroundTables, table } from "./tables.js";

const FENCED = /^ {0,3}(```|~~~).*\n([^]*?)\n {0,3}\1[`~]*[ \t]*$/dgm;
const PARAGRAPH = /^#{1,6} .*|^.*\S.*(?:\n(?!#{1,6} ).*\S.*)*/gm;
const HASHED = /^#{1,6} +(.*)/d;
const UNDERLINED = /^(?:[=\-~^*#]{3,}\n)?(.+)\n[=\-~^*#]{3,}$/d;
const STARTS_ITEM = /^\s*(?:[-*•>|#]|\d+[.)]\s)|^\s{2}|^[\w-]+: /;
const WRAPPED_FROM = 60; // characters; a shorter line was ended on purpose

/**
 * The elements for the text from `start` to `end`. Those that touch a span of `here` get that class.
 * A paragraph that is one of `headings` is shown as a heading. Blocks and rows have their offset as `data-at`.
 */
export function prose(text, marks, { start = 0, end = text.length, isCode, headings, here = [], tables = [] }) {
  const part = text.slice(start, end);
  const found = isCode ? [{ tag: "pre", at: 0, text: part.trimEnd() }] : blocks(part, headings);
  const attributes = (at, piece, kind) => {
    const isHere = here.some((span) => overlap(span, { start: at, end: at + piece.length }));
    return { class: [isHere && "here", kind].filter(Boolean).join(" "), dir: "auto", "data-at": at };
  };
  const content = (at, piece) => marked(piece, at, marks);
  return Array.from(found, (block) => ({ ...block, at: start + block.at }))
    .flatMap((block) => (block.tag === "p" ? [...aroundTables(block, text, tables)] : block))
    .map((block) =>
      block.header
        ? table(block, attributes, content)
        : h(block.tag, attributes(block.at, block.text, block.text.includes(" | ") && "table"), content(block.at, block.text)),
    );
}

function* blocks(text, headings) {
  let done = 0;
  for (const fenced of text.matchAll(FENCED)) {
    yield* paragraphs(text.slice(done, fenced.index), done, headings);
    yield { tag: "pre", at: fenced.indices[2][0], text: fenced[2] };
    done = fenced.index + fenced[0].length;
  }
  yield* paragraphs(text.slice(done), done, headings);
}

function* paragraphs(text, offset, headings) {
  for (const { 0: paragraph, index } of text.matchAll(PARAGRAPH)) {
    const heading = HASHED.exec(paragraph) ?? UNDERLINED.exec(paragraph);
    if (heading) yield { tag: "h3", at: offset + index + heading.indices[1][0], text: heading[1] };
    else if (isIndented(paragraph)) yield { tag: "pre", at: offset + index, text: paragraph };
    else yield { tag: headings.has(paragraph) ? "h3" : "p", at: offset + index, text: unwrapped(paragraph) };
  }
}

/** As code is in Markdown and reStructuredText. */
const isIndented = (paragraph) => paragraph.split("\n").every((line) => /^(?: {4}|\t)/.test(line));

/** With a space for each line break that only ends a full line. The length stays, so marks still fit. */
function unwrapped(paragraph) {
  const lines = paragraph.split("\n");
  const runsOn = (n) => lines[n].length >= WRAPPED_FROM && !lines[n].includes(" | ") && !STARTS_ITEM.test(lines[n + 1]);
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
