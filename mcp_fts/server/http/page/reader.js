// The reader: a document's text, opened at a passage and loaded as it is read.

import { get, latestOnly, post } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { locate, patternOf, withPattern } from "./marks.js";
import { prose } from "./prose.js";
import { cautions, facts, page } from "./words.js";

const CONTEXT = 6; // chunks on either side of the one asked for
const MAX_PASSAGES = 20;
const sheet = byId("sheet");
const nextSignal = latestOnly();

let open; // {found, opener, passages, at, pattern, signal, earlier, later}; the last two are chunk ids

export const isReading = () => Boolean(open);

export function setUpReader() {
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("earlier").addEventListener("click", () => extend("earlier"));
  byId("later").addEventListener("click", () => extend("later"));
  byId("copy").addEventListener("click", async () => {
    await navigator.clipboard.writeText(open.found.path);
    fill(byId("copy"), "Copied");
  });
  const nearEnd = (entries) => entries.at(-1).isIntersecting && extend("later");
  new IntersectionObserver(nearEnd, { root: sheet, rootMargin: "600px" }).observe(byId("later"));
}

/** Show a result's document at one of its passages. The focus returns to `opener` afterwards. */
export function read(found, passage, request, opener) {
  open?.opener.removeAttribute("aria-current");
  opener.setAttribute("aria-current", "true");
  open = { found, opener, passages: [], at: 0, signal: nextSignal() };
  fill(byId("reader-title"), found.title).title = found.title;
  fill(byId("reader-facts"), facts(found)).title = found.path;
  fill(byId("copy"), "Copy path");
  fill(byId("text")).lang = found.language ?? "";
  fill(byId("cautions"));
  showControls();
  byId("reader").hidden = false;
  sheet.focus();
  location.hash = "read"; // so that Back closes it
  attempt(async (signal) => {
    const excerpt = await (passage ? around(passage.chunk_id, signal) : get("/document", identity(found), signal));
    const passages = passage && request.query.trim() ? await passagesOf(excerpt, passage, request, signal) : [];
    Object.assign(open, { passages, at: passages.indexOf(passage), pattern: patternOf(passages) });
    show(excerpt);
  });
}

export function closeReader() {
  if (!open) return;
  nextSignal();
  byId("reader").hidden = true;
  open.opener.removeAttribute("aria-current");
  if (document.activeElement !== byId("query")) (open.opener.isConnected ? open.opener : byId("found")).focus();
  open = undefined;
}

/** Go to the next or previous passage, and round again at the end. */
export function step(by) {
  if (!open?.passages.length) return;
  open.at = (open.at + by + open.passages.length) % open.passages.length;
  open.signal = nextSignal();
  attempt(async (signal) => show(await around(open.passages[open.at].chunk_id, signal)));
}

const around = (chunk, signal) => get(`/retrieve/${chunk}`, { context: CONTEXT }, signal);
const identity = ({ path, member = "" }) => ({ path, member });

/** The document's best passages for the query, in its own order. The one that was clicked is among them. */
async function passagesOf(excerpt, clicked, { query }, signal) {
  const filters = [{ field: "file_path", value: excerpt.path }];
  if (excerpt.member && excerpt.content_hash) filters.push({ field: "content_hash", value: excerpt.content_hash });
  const request = { query, filters, passages: MAX_PASSAGES, fields: ["passages"], offsets: true };
  const { documents } = await post("/search", request, signal);
  const others = documents.find((each) => each.member === excerpt.member)?.passages ?? [];
  return [clicked, ...others.filter((each) => each.chunk_id !== clicked.chunk_id)].sort((a, b) => a.chunk_id - b.chunk_id);
}

function show(excerpt) {
  const gaps = excerpt.gaps.map((gap) => `Not read${gap.part ? ` (${gap.part})` : ""}: ${gap.reason}. ${gap.detail}`);
  showCautions([...cautions(excerpt), ...gaps]);
  fill(byId("text"), elements(excerpt, chunksOf(excerpt), open.passages[open.at]));
  Object.assign(open, { earlier: excerpt.previous_chunk, later: excerpt.next_chunk });
  showControls();
  sheet.scrollTop = 0;
  (sheet.querySelector("mark.current") ?? sheet.querySelector(".here"))?.scrollIntoView({ block: "center" });
}

function extend(side) {
  const edge = open?.[side];
  if (!edge) return;
  open[side] = null; // not twice at once
  attempt(async (signal) => {
    const excerpt = await around(edge, signal);
    const isNew = ({ chunk_id: id }) => (side === "earlier" ? id <= edge : id >= edge);
    const added = h("div", {}, elements(excerpt, chunksOf(excerpt).filter(isNew)));
    const toEnd = sheet.scrollHeight - sheet.scrollTop;
    open[side] = side === "earlier" ? excerpt.previous_chunk : excerpt.next_chunk;
    byId("text")[side === "earlier" ? "prepend" : "append"](added);
    if (document.activeElement === byId(side)) sheet.focus();
    showControls();
    if (side === "earlier") sheet.scrollTop = sheet.scrollHeight - toEnd - sheet.clientHeight / 2;
  });
}

/** The excerpt's chunks, each with its start and end in the text. */
function chunksOf({ text = "", chunks = [] }) {
  const points = Array.from(text);
  let [point, end] = [0, 0];
  return chunks.map((chunk) => {
    const start = end;
    end += points.slice(point, (point += chunk.length)).join("").length;
    return { ...chunk, start, end };
  });
}

/** The chunks' text, page by page. */
function elements({ text = "", file_type: type }, chunks, passage) {
  const own = passage && chunks.find((chunk) => chunk.chunk_id === passage.chunk_id);
  const here = own && locate(passage, text, own.start);
  const marks = withPattern(here?.marks ?? [], text, open.pattern);
  const headings = new Set(chunks.flatMap((chunk) => chunk.heading?.split(" > ") ?? []));
  const pages = [];
  for (const { start, end, ...chunk } of chunks) {
    const place = page(chunk, type);
    if (pages.at(-1)?.place === place) pages.at(-1).end = end;
    else pages.push({ place, start, end });
  }
  return pages.map(({ place, start, end }) => [
    place && h("p", { class: "place facts" }, place),
    prose(text, marks, { start, end, isCode: type === "code", headings, here }),
  ]);
}

function showControls() {
  byId("steps").hidden = open.passages.length < 2;
  fill(byId("step"), `${open.at + 1} of ${open.passages.length}`);
  for (const side of ["earlier", "later"]) byId(side).hidden = !open[side];
}

function showCautions(texts) {
  fill(byId("cautions"), texts.map((text) => h("p", { class: "caution" }, text)));
}

async function attempt(work) {
  const { signal } = open;
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    showCautions([error.status === 404 ? "This document has changed or gone since the search. Search again." : error.message]);
    sheet.scrollTop = 0;
  }
}
