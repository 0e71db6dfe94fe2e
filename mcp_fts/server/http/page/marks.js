// Where the matches are in a text. A mark is {start, end, current}, in JavaScript's own offsets.

/** A passage's marks. The server counts code points, and JavaScript counts halves of some. */
export function ofPassage({ text, highlights }) {
  const points = Array.from(text);
  const offset = (point) => points.slice(0, point).join("").length;
  return highlights.map(([start, end]) => ({ start: offset(start), end: offset(end) }));
}

/** A pattern for all that the passages mark, or null. Marks side by side are a phrase, not words of their own. */
export function patternOf(passages) {
  const terms = new Set();
  for (const passage of passages) {
    const runs = [];
    for (const mark of ofPassage(passage)) {
      if (runs.length && !passage.text.slice(runs.at(-1).end, mark.start).trim()) runs.at(-1).end = mark.end;
      else runs.push(mark);
    }
    for (const { start, end } of runs) terms.add(passage.text.slice(start, end));
  }
  const literal = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const choices = [...terms].sort((a, b) => b.length - a.length).map(literal).join("|");
  return choices ? new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices})(?![\\p{L}\\p{N}])`, "giu") : null;
}

/** Where a passage stands in its document's text, from its chunk's start on: {start, end, marks}. */
export function locate(passage, text, chunkStart) {
  const lead = passage.text.startsWith("…") ? 1 : 0;
  const inner = passage.text.slice(lead).replace(/…$/, "");
  const start = text.indexOf(inner, chunkStart);
  if (start < 0) return { start: chunkStart, end: chunkStart + 1, marks: [] };
  const shift = start - lead;
  const marks = ofPassage(passage).map((mark) => ({ start: mark.start + shift, end: mark.end + shift, current: true }));
  return { start, end: start + inner.length, marks };
}

/** The given marks, and those that the pattern finds elsewhere, in order. */
export function withPattern(marks, text, pattern) {
  const found = Array.from(pattern ? text.matchAll(pattern) : [], (it) => ({ start: it.index, end: it.index + it[0].length }));
  const others = found.filter(({ start, end }) => !marks.some((mark) => mark.start < end && start < mark.end));
  return [...marks, ...others].sort((a, b) => a.start - b.start);
}
