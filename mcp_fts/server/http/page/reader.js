// The reader: a document's text, opened at a passage and loaded as it is read.

import { get, latestOnly, post } from "./api.js";
import { holdBearings, setBearings, setUpBearings } from "./bearings.js";
import { byId, fill, h } from "./dom.js";
import { elements } from "./excerpt.js";
import { amend, state, visit } from "./history.js";
import { clearOutline, loadOutline, namedSection, placeOfSection, setUpOutline } from "./outline.js";
import { clearPicture, expectText, setPictured, setUpPicture } from "./picture.js";
import { cautions, facts } from "./words.js";

const CONTEXT = 6; // chunks on either side of the one asked for
const MAX_PASSAGES = 20;
const GONE = "This document has changed or gone since it was opened.";
const sheet = byId("sheet");
const nextSignal = latestOnly();
const nextTurn = latestOnly();

let open; // {reading, passages, signal, isShown, chunk, earlier, later}; the last three are chunk ids
let clicked; // {found, passage}: what the list knew, which a history entry does not keep

export function setUpReader() {
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("earlier").addEventListener("click", () => extend("earlier"));
  byId("later").addEventListener("click", () => extend("later"));
  byId("copy").addEventListener("click", async () => {
    await navigator.clipboard.writeText(open.reading.path);
    fill(byId("copy"), "Copied");
  });
  byId("open").addEventListener("click", () =>
    attempt(async (signal) => {
      const { in_folder: inFolder } = await post("/open_document", identity(open.reading), signal);
      const why = open.reading.member ? "it is inside another file" : "it could not be shown to be safe to open";
      remark(inFolder ? `Shown in its folder, as ${why}.` : "Opened in its program.");
    }),
  );
  const nearEnd = (entries) => entries.at(-1).isIntersecting && extend("later");
  new IntersectionObserver(nearEnd, { root: sheet, rootMargin: "600px" }).observe(byId("later"));
  setUpBearings();
  setUpOutline(goTo);
  setUpPicture(goToPage);
}

function goTo({ chunk, heading, page }) {
  open.isShown = false; // the user may have scrolled away from this very place
  amend({ reading: { ...state.reading, chunk, heading, page } });
}

/** Takes the text to the page that the picture shows. If that has none, the text stays. */
function goToPage(page) {
  attempt(async (signal) => {
    const asked = { ...identity(open.reading), pages: page, max_chars: 1 };
    const turn = nextTurn();
    const reply = await get("/document", asked, AbortSignal.any([signal, turn])).catch((error) => {
      if (!turn.aborted) throw error;
    });
    if (reply?.chunks.length) goTo({ chunk: reply.chunks[0].chunk_id, page });
    else if (reply) remark(`The index has no text for page ${page}.`);
  });
}

/** Show a result's document at one of its passages. `key` is that of the element which opens it. */
export function read(found, passage, query, key) {
  clicked = { found, passage };
  const reading = { ...identity(found), chunk: passage?.chunk_id, query, key };
  if (key === state.reading?.key) amend({ reading });
  else visit({ reading, depth: state.depth + 1 });
  sheet.focus();
}

/** Go to the next or previous passage, and round again at the end. */
export function step(by) {
  if (state.status || !open?.passages?.length) return;
  const { chunk } = open.reading;
  const ids = open.passages.map((each) => each.chunk_id);
  const next = by > 0 ? (ids.find((id) => id > chunk) ?? ids[0]) : (ids.findLast((id) => id < chunk) ?? ids.at(-1));
  goTo({ chunk: next });
}

/** Makes the reader that of the history entry. */
export function showReader() {
  const { reading } = state;
  if (!reading) return close();
  if (open?.isShown && JSON.stringify(reading) === JSON.stringify(open.reading)) return;
  const isSame = open && ["key", "query"].every((name) => open.reading[name] === reading[name]);
  const known = clicked;
  clicked = null;
  open = { reading, passages: isSame && !known ? open.passages : null, signal: nextSignal() };
  if (!isSame) clear(known?.found ?? { ...reading, title: "" });
  holdBearings();
  expectText(reading.page);
  attempt(async (signal) => {
    const excerpt = await excerptFor(reading, signal);
    open.passages ??= await passagesOf(excerpt, reading.query, known?.passage, signal);
    show(excerpt);
  });
}

/** For when the index has changed, or the server is back. The text that is being read stays. */
export async function checkReader() {
  if (!open) return;
  if (!open.isShown) return state.status || showReader();
  const { chunk, signal } = open;
  if (!chunk) return;
  try {
    const now = await get(`/retrieve/${chunk}`, { max_chars: 1 }, signal).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (now) showIdentity(now);
    else await offerNewText(signal);
  } catch (error) {
    if (error.status === 404) {
      clearOutline();
      remark(GONE);
    }
  }
}

/** For a file that has changed. From now on the outline, the passages and the picture are those of the new text. */
async function offerNewText(signal) {
  const now = await get("/document", { ...identity(open.reading), max_chars: 1 }, signal);
  const first = now.chunks?.[0]?.chunk_id;
  open.section ??= namedSection();
  open.passages = await passagesOf(now, open.reading.query, null, signal);
  open.earlier = open.later = null;
  showControls();
  await loadOutline(first);
  signal.throwIfAborted();
  showIdentity(now);
  const onclick = () => {
    goTo(placeOfSection(open.section) ?? { chunk: first });
    sheet.focus();
  };
  remark(["This document has changed since it was opened.", h("button", { onclick }, "Show the new text")]);
}

/** Takes over the document's facts as they are now. A file that is moved keeps its chunks. */
function showIdentity(found) {
  if (found.title) showFacts(found);
  setPictured(found, open.reading.query);
  if (found.path === open.reading.path) return;
  open.reading = { ...open.reading, path: found.path };
  fill(byId("copy"), "Copy path");
  amend({ reading: open.reading });
}

function clear(found) {
  showFacts(found);
  fill(byId("copy"), "Copy path");
  fill(byId("text"));
  fill(byId("cautions"));
  fill(byId("where"));
  clearOutline();
  clearPicture(found);
  showControls();
  byId("reader").hidden = false;
  sheet.focus();
}

function close() {
  if (!open) return;
  nextSignal();
  holdBearings();
  clearOutline();
  clearPicture(null);
  byId("reader").hidden = true;
  const opener = [...document.querySelectorAll(".hit .stop")].find((each) => each.dataset.key === open.reading.key);
  open = undefined;
  if (document.activeElement !== byId("query")) (opener ?? byId("found")).focus({ preventScroll: true });
}

const around = (chunk, signal) => get(`/retrieve/${chunk}`, { context: CONTEXT, mark: open.reading.query }, signal);
const identity = ({ path, member = "" }) => ({ path, member });
const remark = (text) => fill(byId("remark"), text);

/** A file gets new chunk ids when it changes, so an old entry may have to go by its path. */
async function excerptFor(reading, signal) {
  const fromStart = () => get("/document", { ...identity(reading), mark: reading.query }, signal);
  if (!reading.chunk) return fromStart();
  try {
    return await around(reading.chunk, signal);
  } catch (error) {
    if (error.status !== 404) throw error;
    const excerpt = await fromStart();
    open.passages = null;
    remark("This document has changed, so it is shown from its start.");
    return excerpt;
  }
}

/** The document's best passages for the query, in its own order. One that was clicked is among them. */
async function passagesOf(excerpt, query, clicked, signal) {
  if (!query.trim() || !excerpt.text) return [];
  const filters = [{ field: "file_path", value: excerpt.path }];
  if (excerpt.member && excerpt.content_hash) filters.push({ field: "content_hash", value: excerpt.content_hash });
  const request = { query, filters, passages: MAX_PASSAGES, fields: ["passages"], offsets: true };
  const { documents } = await post("/search", request, signal);
  const best = documents.find((each) => each.member === excerpt.member)?.passages ?? [];
  const others = best.filter((each) => each.chunk_id !== clicked?.chunk_id);
  return [clicked, ...others].filter(Boolean).sort((a, b) => a.chunk_id - b.chunk_id);
}

function show(excerpt) {
  const { chunk, heading, page } = open.reading;
  const passage = !heading && !page && open.passages.find((each) => each.chunk_id === chunk);
  const gaps = excerpt.gaps.map((gap) => `Not read${gap.part ? ` (${gap.part})` : ""}: ${gap.reason}. ${gap.detail}`);
  fill(byId("cautions"), [...cautions(excerpt), ...gaps].map((text) => h("p", { class: "caution" }, text)));
  fill(byId("text"), elements(excerpt, { chunk, passage, heading })).lang = excerpt.language ?? "";
  const first = excerpt.chunks?.[0]?.chunk_id;
  Object.assign(open, { isShown: true, chunk: first, earlier: excerpt.previous_chunk, later: excerpt.next_chunk });
  showControls();
  showIdentity(excerpt);
  sheet.scrollTop = 0;
  const match = passage && sheet.querySelector("mark.current");
  (match || sheet.querySelector(".here"))?.scrollIntoView({ block: match ? "center" : "start" });
  setBearings(excerpt, heading);
}

function showFacts(found) {
  fill(byId("reader-title"), found.title).title = found.title;
  fill(byId("reader-facts"), facts(found)).title = found.path;
}

async function extend(side) {
  const mine = open;
  const edge = mine?.[side];
  if (!edge) return;
  mine[side] = null; // not twice at once
  const isDone = await attempt(async (signal) => {
    const excerpt = await around(edge, signal);
    const wanted = ({ chunk_id: id }) => (side === "earlier" ? id <= edge : id >= edge);
    const toEnd = sheet.scrollHeight - sheet.scrollTop;
    open[side] = side === "earlier" ? excerpt.previous_chunk : excerpt.next_chunk;
    byId("text")[side === "earlier" ? "prepend" : "append"](elements(excerpt, { wanted }));
    if (document.activeElement === byId(side)) sheet.focus();
    showControls();
    if (side === "earlier") sheet.scrollTop = sheet.scrollHeight - toEnd - sheet.clientHeight / 2;
  });
  if (!isDone) mine[side] = edge;
}

function showControls() {
  const passages = open.passages ?? [];
  const at = passages.findIndex((each) => each.chunk_id === open.reading.chunk);
  byId("steps").hidden = passages.length < (at < 0 ? 1 : 2);
  fill(byId("step"), `${at + 1 || "–"} of ${passages.length}`);
  for (const side of ["earlier", "later"]) byId(side).hidden = !open[side];
}

/** Says whether it worked. */
async function attempt(work) {
  const { signal } = open;
  remark("");
  try {
    await work(signal);
    return true;
  } catch (error) {
    if (!signal.aborted) remark(error.status === 404 ? GONE : error.message);
    return false;
  }
}
