// Where the reader is in its document: the page, sheet, row or attachment, and the section.

import { byId, fill } from "./dom.js";
import { chunkOf } from "./excerpt.js";
import { loadOutline, nameSection } from "./outline.js";
import { followText } from "./picture.js";
import { dotted, page, sheetName } from "./words.js";

const sheet = byId("sheet");

let shown; // {excerpt, heading}; none while other text is on its way

export function setUpBearings() {
  sheet.addEventListener("scroll", takeBearings);
}

/** Until the next `setBearings`, the old text does not move the outline, in which the user may still be stepping. */
export function holdBearings() {
  shown = null;
}

/** `heading` is the one that was chosen in the outline, if any. */
export async function setBearings(excerpt, heading) {
  shown = { excerpt, heading };
  takeBearings();
  await loadOutline(excerpt.chunks?.[0]?.chunk_id);
  takeBearings();
}

/** Goes by the passage while that is in view, and else by what stands near the top. */
function takeBearings() {
  if (!shown || !sheet.checkVisibility()) return;
  const { top, bottom, height } = sheet.getBoundingClientRect();
  const isBelow = (line) => (element) => element.getBoundingClientRect().bottom > line;
  const here = [...sheet.querySelectorAll(".here")].find(isBelow(top));
  const isHere = here?.getBoundingClientRect().top < bottom;
  const block = isHere ? here : [...sheet.querySelectorAll("[data-at]")].find(isBelow(top + height / 5));
  const chunk = chunkOf.get(block);
  if (!chunk) return;
  const type = shown.excerpt.file_type;
  fill(byId("where"), dotted(page({ ...chunk, row: block.dataset.row }, type), sheetName(chunk, type)));
  nameSection(chunk.chunk_id, isHere && shown.heading);
  followText(chunk.page ?? 1);
}
