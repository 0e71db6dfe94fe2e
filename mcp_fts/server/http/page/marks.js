// Where the matches are in a text. A mark is {start, end, current}, in JavaScript's own offsets.

/** A pattern for a text, with any white space. */
const literal = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");

/** Gives a function from a code point's number, as the server counts, to its offset: JavaScript counts halves of some. */
export function offsetsIn(text) {
  const offsets = [0];
  for (const point of text) offsets.push(offsets.at(-1) + point.length);
  return (point) => offsets[point];
}

export function spansOf(text, highlights = []) {
  const offset = offsetsIn(text);
  return highlights.map(([start, end]) => ({ start: offset(start), end: offset(end) }));
}

/**
 * Where a passage stands in its document's text, from its chunk's start on: a span for each of its marked pieces.
 * A passage has gaps, and other white space than the text.
 */
export function locate(passage, text, chunkStart) {
  const own = spansOf(passage.text, passage.highlights);
  const spans = [];
  for (const { 0: piece, index } of passage.text.matchAll(/[^…\s](?:[^…\n]*[^…\s])?/g)) {
    if (own.length && !own.some((mark) => overlap(mark, { start: index, end: index + piece.length }))) continue;
    const pattern = new RegExp(literal(piece), "gu");
    pattern.lastIndex = spans.at(-1)?.end ?? chunkStart;
    const found = pattern.exec(text);
    if (found) spans.push({ start: found.index, end: pattern.lastIndex });
  }
  return spans;
}

export const overlap = (a, b) => a.start < b.end && b.start < a.end;
