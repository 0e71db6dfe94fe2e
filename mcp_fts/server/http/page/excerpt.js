// An excerpt from the server as elements, page by page, each of which knows its chunk.

import { h } from "./dom.js";
import { locate, offsetsIn, overlap, spansOf } from "./marks.js";
import { prose } from "./prose.js";
import { dotted, page, sheetName } from "./words.js";

/** The chunk in which an element with `data-at` starts. */
export const chunkOf = new WeakMap();

/**
 * Returns the chunks that are `wanted`. In the one with the id `chunk`, the `passage` is pointed out, or the `heading`,
 * or else its start. `heading` is {number, count}: which of the sections that start in that chunk, from 0.
 */
export function elements(excerpt, { wanted = () => true, chunk, passage, heading }) {
  const { text = "", file_type: type } = excerpt;
  const offset = offsetsIn(text);
  let point = 0;
  const chunks = (excerpt.chunks ?? [])
    .map((each) => ({ ...each, start: offset(point), end: offset((point += each.length)) }))
    .filter(wanted);
  const spans = (excerpt.spans ?? []).map((each) => ({ ...each, start: offset(each.start), end: offset(each.end), bars: each.bars.map(offset) }));

  const own = chunks.find((each) => each.chunk_id === chunk);
  const here = own && passage ? locate(passage, text, own.start) : [];
  if (own && !here.length) here.push((heading && printed(heading, own, spans)) || opening(own, text));
  const marks = spansOf(text, excerpt.highlights).map((mark) => ({ ...mark, current: here.some((span) => overlap(span, mark)) }));
  // A section starts a paragraph even if its heading is not printed, and so does a chunk in which no mark shows the way.
  const isUnmarked = !marks.some((mark) => mark.current);
  const breaks = chunks.filter((each, n) => each.heading !== chunks[n - 1]?.heading || (each === own && isUnmarked)).map((each) => each.start);

  const shown = h(
    "div",
    {},
    pages(chunks, type).map(({ place, start, end }) => [
      place && h("p", { class: "place facts", "data-at": start }, place),
      prose(text, marks, { start, end, isCode: type === "code", here, spans, breaks }),
    ]),
  );
  for (const block of shown.querySelectorAll("[data-at]")) {
    chunkOf.set(block, chunks.findLast((each) => each.start <= block.dataset.at));
  }
  return shown;
}

/** Returns the span of a section's heading. Where the chunk prints too few, it is the outer sections that have none. */
function printed({ number, count }, chunk, spans) {
  const own = spans.filter((span) => span.kind === "heading" && overlap(span, chunk));
  return own[number - Math.max(count - own.length, 0)];
}

function opening(chunk, text) {
  const start = chunk.start + Math.max(text.slice(chunk.start).search(/[\p{L}\p{N}]/u), 0);
  return { start, end: start + 1 };
}

function pages(chunks, type) {
  const found = [];
  for (const { start, end, ...chunk } of chunks) {
    const place = dotted(page(chunk, type), sheetName(chunk, type));
    if (found.at(-1)?.place === place) found.at(-1).end = end;
    else found.push({ place, start, end });
  }
  return found;
}
