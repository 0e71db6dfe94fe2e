// The reader's outline: a menu that leads to a section, and names the one that is being read.

import { get, latestOnly } from "./api.js";
import { byId, fill, h } from "./dom.js";

const CHUNK_IDS = 2 ** 16; // of one document; a changed file's chunks all get others
const EVERY_LEVEL = 10_000_000; // characters; a shorter reply would leave out the deeper headings
const menu = byId("outline");
const nextSignal = latestOnly();

let entries = [];
let loaded; // the document whose outline is listed or on its way

const documentOf = (chunk) => Math.floor(chunk / CHUNK_IDS);
const startingIn = (chunk) => entries.filter((each) => each.chunk_id === chunk);

/** `goTo` is given the chunk and the heading that were chosen, as `placeOf` returns them. */
export function setUpOutline(goTo) {
  menu.addEventListener("change", () => goTo(placeOf(entries[menu.value])));
}

export function clearOutline() {
  nextSignal();
  [entries, loaded] = [[], undefined];
  menu.hidden = true;
}

/** Lists the headings of the document that has this chunk, unless they are listed already. */
export async function loadOutline(chunk) {
  if (!chunk) return clearOutline();
  if (documentOf(chunk) === loaded) return;
  loaded = documentOf(chunk);
  const signal = nextSignal();
  try {
    ({ headings: entries } = await get("/document", { chunk_id: chunk, outline: true, max_chars: EVERY_LEVEL }, signal));
  } catch {
    if (!signal.aborted) clearOutline(); // it is tried again at the next step
    return;
  }
  const option = ({ heading, level }, n) => h("option", { value: n }, "\u2003".repeat(level - 1) + heading);
  fill(menu, h("option", { value: -1, disabled: true }, "Outline"), entries.map(option)).hidden = entries.length < 2;
  menu.value = -1;
}

/** Names the section that a chunk is in. Of several that start in it, that is the last, unless a `heading` was chosen. */
export function nameSection(chunk, heading) {
  const chosen = heading && startingIn(chunk)[heading.number];
  menu.value = chosen ? entries.indexOf(chosen) : entries.findLastIndex((each) => each.chunk_id <= chunk);
}

export const namedSection = () => entries[menu.value]?.heading;

/** Returns the place of the section with this heading, or null unless there is just one. */
export function placeOfSection(name) {
  const found = entries.filter((each) => each.heading === name);
  return found.length === 1 ? placeOf(found[0]) : null;
}

function placeOf(entry) {
  const together = startingIn(entry.chunk_id);
  return { chunk: entry.chunk_id, heading: { number: together.indexOf(entry), count: together.length } };
}
