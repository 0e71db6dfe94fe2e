// Where the reader is in its document: the page, sheet or attachment, and the heading in the outline.

import { get, latestOnly } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { chunkOf } from "./excerpt.js";
import { showPicture } from "./picture.js";
import { dotted, page } from "./words.js";

const sheet = byId("sheet");
const outline = byId("outline");
const nextSignal = latestOnly();

let shown; // the document's facts
let headings = [];

/** `goTo` is given an entry of the outline. */
export function setUpBearings(goTo) {
  sheet.addEventListener("scroll", takeBearings);
  outline.addEventListener("change", () => goTo(headings[outline.value]));
}

export function clearBearings() {
  nextSignal();
  [shown, headings] = [null, []];
  fill(byId("where"));
  outline.hidden = true;
  showPicture(null);
}

export async function setDocument(excerpt) {
  const isSame = shown && headings.length;
  shown = excerpt;
  takeBearings();
  if (isSame || !excerpt.chunks?.length) return;
  const asked = { chunk_id: excerpt.chunks[0].chunk_id, outline: true };
  const reply = await get("/document", asked, nextSignal()).catch(() => null); // tried again at the next step
  if (!reply) return;
  ({ headings } = reply);
  const option = ({ heading, level }, n) => h("option", { value: n }, "\u2003".repeat(level - 1) + heading);
  fill(outline, h("option", { value: -1, disabled: true }, "Outline"), headings.map(option)).hidden = headings.length < 2;
  takeBearings();
}

/** By the passage while that is in view, and else by what stands near the top. */
function takeBearings() {
  if (!shown) return;
  const { top, bottom, height } = sheet.getBoundingClientRect();
  const isBelow = (line) => (element) => element.getBoundingClientRect().bottom > line;
  const here = [...sheet.querySelectorAll(".here")].find(isBelow(top));
  const block =
    here?.getBoundingClientRect().top < bottom ? here : [...sheet.querySelectorAll("[data-at]")].find(isBelow(top + height / 5));
  const chunk = chunkOf.get(block);
  if (chunk) {
    const sheetName = shown.file_type === "spreadsheet" && !chunk.page_label && chunk.heading;
    fill(byId("where"), dotted(page(chunk, shown.file_type), sheetName));
    // Several headings may start in one chunk, and the one that was chosen then stays.
    const last = headings.findLastIndex((each) => each.chunk_id <= chunk.chunk_id);
    if (last < 0 || headings[outline.value]?.chunk_id !== headings[last].chunk_id) outline.value = last;
  }
  if (chunk || !shown.text) showPicture(shown, chunk?.page ?? 1);
}
