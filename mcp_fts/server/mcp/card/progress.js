// The progress card: how far indexing has got since a folder was added, and what came of it.

import { byId, fill, h } from "../../http/page/dom.js";
import { sentence, setBar } from "../../http/page/indexing.js";
import { counted } from "../../http/page/words.js";
import { callTool, connect, textOf } from "./host.js";

const SECONDS = { indexing: 1, other: 2 }; // between two looks

const title = h("h1", { dir: "auto" }, "Adding a folder");
const state = h("p", { id: "state", class: "facts", role: "status" }, "Starting…");
const bar = h("progress", { "aria-label": "Indexing" });
const remarks = h("div", { id: "remarks" });
let timer;
let isGone = false;

fill(byId("card"), h("header", {}, title, state), bar, remarks);
connect({
  input: ({ path }) => path && fill(title, String(path)),
  result: (result) => (result.isError ? stop("The folder was not added.", textOf(result)) : look()),
  cancelled: () => stop("The request was cancelled."),
  teardown() {
    isGone = true;
    clearTimeout(timer);
  },
});

async function look() {
  try {
    const progress = await callTool("read_progress");
    fill(state, sentence(progress));
    setBar(bar, progress);
    if (progress.state === "idle") await sumUp(progress);
    else if (!isGone) timer = setTimeout(look, 1000 * (SECONDS[progress.state] ?? SECONDS.other));
  } catch (error) {
    stop("The progress is not known.", error.message);
    remarks.append(h("footer", {}, h("button", { onclick: lookAgain }, "Try again")));
  }
}

function lookAgain() {
  fill(remarks);
  look();
}

/** Speaks of the whole index as it is now, since an old conversation shows this card again. */
async function sumUp(progress) {
  const sources = await callTool("list_sources").catch(() => null); // the user may have turned it off
  if (!sources) return;
  const documents = sources.folders.reduce((sum, folder) => sum + folder.documents, 0);
  stop(
    `${sentence(progress)} The index has ${counted(documents, "document")} from ${counted(sources.folders.length, "folder")}.`,
    sources.unread_count && `Not everything could be read: ${sources.unread_reasons.map(({ value, count }) => `${value} (${count})`).join(", ")}.`,
    ...sources.unreachable.map(({ path, reason }) => `${path} cannot be reached. ${reason}`),
  );
}

function stop(said, ...cautions) {
  bar.hidden = true;
  fill(state, said);
  fill(remarks, cautions.map((each) => each && h("p", { class: "caution" }, each)));
}
