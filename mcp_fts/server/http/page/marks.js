// Where the matches are in a text. A mark is {start, end, current}, in JavaScript's own offsets.

/** A pattern for a text, with any white space. */
const literal = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");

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
  const choices = [...terms].sort((a, b) => b.length - a.length).map(literal).join("|");
  return choices ? new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices})(?![\\p{L}\\p{N}])`, "giu") : null;
}

/**
 * Where a passage stands in its document's text, from its chunk's start on: {start, end, marks}.
 * A passage has gaps, and other white space than the text, so each of its marked pieces is looked for.
 */
export function locate(passage, text, chunkStart) {
  const own = ofPassage(passage);
  const marks = [];
  let start, end;
  for (const { 0: piece, index } of passage.text.matchAll(/[^…\s](?:[^…\n]*[^…\s])?/g)) {
    const inside = own.filter((mark) => index <= mark.start && mark.start < index + piece.length);
    if (own.length && !inside.length) continue;
    // With a group for each mark, and one for each stretch between them.
    const cuts = [0, ...inside.flatMap((mark) => [mark.start - index, mark.end - index]), piece.length];
    const pattern = new RegExp(cuts.slice(1).map((cut, n) => `(${literal(piece.slice(cuts[n], cut))})`).join(""), "dgu");
    pattern.lastIndex = end ?? chunkStart;
    const found = pattern.exec(text);
    if (!found) continue;
    [start, end] = [start ?? found.index, pattern.lastIndex];
    marks.push(...inside.map((_, n) => found.indices[2 * n + 2]).map(([start, end]) => ({ start, end, current: true })));
  }
  return { start: start ?? chunkStart, end: end ?? chunkStart + 1, marks };
}

/** The given marks, and those that the pattern finds elsewhere, in order. */
export function withPattern(marks, text, pattern) {
  const found = Array.from(pattern ? text.matchAll(pattern) : [], (it) => ({ start: it.index, end: it.index + it[0].length }));
  const others = found.filter(({ start, end }) => !marks.some((mark) => mark.start < end && start < mark.end));
  return [...marks, ...others].sort((a, b) => a.start - b.start);
}
