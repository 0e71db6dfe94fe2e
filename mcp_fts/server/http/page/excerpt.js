// An excerpt from the server as elements, page by page, each of which knows its chunk.

import { h } from "./dom.js";
import { locate, offsetsIn, overlap, spansOf } from "./marks.js";
import { prose } from "./prose.js";
import { page } from "./words.js";

/** The chunk in which an element with `data-at` starts. */
export const chunkOf = new WeakMap();

/** Of the chunks that are `wanted`. `passage`, or else the start of the chunk with the id `chunk`, is pointed out. */
export function elements(excerpt, { wanted = () => true, chunk, passage }) {
  const { text = "", file_type: type } = excerpt;
  const offset = offsetsIn(text);
  let point = 0;
  const chunks = (excerpt.chunks ?? [])
    .map((each) => ({ ...each, start: offset(point), end: offset((point += each.length)) }))
    .filter(wanted);
  const spans = (excerpt.spans ?? []).map((each) => ({ ...each, start: offset(each.start), end: offset(each.end), bars: each.bars.map(offset) }));

  const own = chunks.find((each) => each.chunk_id === chunk);
  const here = own && passage ? locate(passage, text, own.start) : [];
  if (own && !here.length) {
    const start = own.start + Math.max(text.slice(own.start).search(/[\p{L}\p{N}]/u), 0);
    here.push({ start, end: start + 1 });
  }
  const marks = spansOf(text, excerpt.highlights).map((mark) => ({ ...mark, current: here.some((span) => overlap(span, mark)) }));

  const shown = h(
    "div",
    {},
    pages(chunks, type).map(({ place, start, end }) => [
      place && h("p", { class: "place facts", "data-at": start }, place),
      prose(text, marks, { start, end, isCode: type === "code", here, spans }),
    ]),
  );
  for (const block of shown.querySelectorAll("[data-at]")) {
    chunkOf.set(block, chunks.findLast((each) => each.start <= block.dataset.at));
  }
  return shown;
}

function pages(chunks, type) {
  const found = [];
  for (const { start, end, ...chunk } of chunks) {
    const place = page(chunk, type);
    if (found.at(-1)?.place === place) found.at(-1).end = end;
    else found.push({ place, start, end });
  }
  return found;
}
