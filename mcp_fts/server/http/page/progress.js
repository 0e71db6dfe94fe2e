// Indexing: its progress, in the page's head and in the status view, and the buttons that steer it.

import { get, hasToken, post, server } from "./api.js";
import { byId, fill } from "./dom.js";
import { sentence, setBar, STATES } from "./indexing.js";
import { number } from "./words.js";

const SECONDS = { busy: 1, idle: 2 }; // between two looks
const PATIENCE = 15_000; // milliseconds, for a server that hangs

const DOWN = { state: "down" };

let last, timer, onChange;

/** `changed` is called when the index may have changed. The next look waits for it, however slow it is. */
export function setUpProgress(changed) {
  onChange = changed;
  server.addEventListener("unreachable", () => show((last = DOWN)));
  document.addEventListener("visibilitychange", poll);
  byId("pause").addEventListener("click", () =>
    steer(async () => void (await post("/indexing", { action: last?.state === "paused" ? "resume" : "pause" }))),
  );
  byId("rescan").addEventListener("click", () =>
    steer(async () => {
      const { report } = await post("/reindex", {});
      return report ? outcome(report) : "The search for changes goes on in the background.";
    }),
  );
}

export async function poll() {
  if (document.hidden || !hasToken()) return;
  const now = await get("/progress", {}, AbortSignal.timeout(PATIENCE)).catch((error) =>
    error.status ? { state: "interrupted", error: error.message } : DOWN,
  );
  // The state and phase too: the notes and the word forms of a search depend on them.
  const hasChanged = last && now !== DOWN && ["changes", "state", "phase"].some((name) => now[name] !== last[name]);
  show((last = now));
  if (hasChanged && hasToken()) await onChange();
  clearTimeout(timer);
  timer = setTimeout(poll, 1000 * (now.state === "indexing" ? SECONDS.busy : SECONDS.idle));
}

function show(progress) {
  const { state, done, total, error, erasure } = progress;
  const [short] = STATES[state];
  byId("status-link").dataset.state = error || erasure ? "failed" : state;
  fill(byId("activity"), state === "indexing" && total ? `${short} ${Math.floor((100 * done) / total)}%` : short);
  fill(byId("state"), sentence(progress));
  fill(byId("pause"), state === "paused" ? "Resume" : "Pause");
  setBar(byId("progress"), progress);
}

async function steer(work) {
  fill(byId("outcome"), "One moment…");
  fill(byId("outcome"), await work().catch((error) => error.message));
  poll();
}

function outcome(report) {
  const changes = ["added", "changed", "removed"].filter((kind) => report[kind]);
  const said = changes.map((kind) => `${number(report[kind])} ${kind}`).join(", ");
  const missing = report.offline.map((folder) => `${folder} cannot be reached; its documents are kept.`);
  const unchanged = missing.length ? "" : "Nothing had changed.";
  return [...missing, said ? `Files: ${said}.` : unchanged, ...report.notes].filter(Boolean).join(" ");
}
