// The status view: what the index holds, and what it could not read.

import { get, latestOnly } from "./api.js";
import { byId, fill, h, refill } from "./dom.js";
import { capitalised, counted, dotted, number, size } from "./words.js";

const FEW = 10; // a longer list starts folded
const nextSignal = latestOnly();
const unfolded = new Map(); // as the user left each list, by its key

export async function showStatus() {
  const signal = nextSignal();
  try {
    const [status, sources] = await Promise.all([get("/status", {}, signal), get("/sources", {}, signal)]);
    refill(
      byId("holdings"),
      totals(status),
      section("Folders", folders(status.folders)),
      section("Unread, wholly or in part", status.unread_reasons.map((reason) => unread(reason, status.unread))),
      section("Unreadable now, with their last text", status.stale_count && stale(status)),
      section("Collections", sources.collection_count && collections(sources)),
      section("Skipped by rule", status.skipped.length && rows(status.skipped.map(skipped))),
      h("p", { class: "facts footnote" }, `The index is ${status.index}`),
    );
  } catch (error) {
    if (!signal.aborted) fill(byId("holdings"), h("p", { class: "caution" }, error.message));
  }
}

function totals(status) {
  const figures = {
    Documents: number(status.documents),
    Unread: number(status.unread_count),
    "Size of the files": size(status.source_size),
    "Size of the index": size(status.size),
  };
  const figure = ([name, value]) => h("li", { class: "facts" }, h("strong", {}, value), name);
  return h("ul", { class: "totals" }, Object.entries(figures).map(figure));
}

function folders(added) {
  if (!added.length) return h("p", {}, "None yet. To add one, run ", h("code", {}, "mcp-fts index FOLDER"), " in a terminal.");
  const folder = ({ path, documents, unread, offline }) =>
    row(path, dotted(counted(documents, "document"), unread && `${number(unread)} unread`), offline && `Offline: ${offline}`, "caution");
  return rows(added.map(folder));
}

function unread({ value: reason, count }, files) {
  const file = ({ path, member, part, detail }) => row(member ? `${path} › ${member}` : path, part, detail);
  return folded(capitalised(reason), count, files.filter((each) => each.reason === reason).map(file), "sources --unread");
}

function stale({ stale: files, stale_count: count }) {
  return folded("Files", count, files.map(({ path, reason }) => row(path, "", reason)), "status --json");
}

function collections({ collections: known, collection_count: count }) {
  const versioned = (versions) => dotted(...versions.map(({ value, count }) => `Version ${value} (${number(count)})`));
  const items = known.map(({ name, documents, versions }) => row(name, counted(documents, "document"), versioned(versions)));
  return count > FEW ? folded("All", count, items, "sources") : rows(items);
}

const skipped = ({ rule, count, parts, examples }) => {
  const inside = parts ? `${number(parts)} inside archives or mails. ` : "";
  const some = examples.length ? `Such as ${examples.slice(0, 2).join(", ")}` : "";
  return row(capitalised(rule), number(count + parts), inside + some);
};

function section(title, content) {
  return [content].flat().some(Boolean) && h("section", {}, h("h3", {}, title), content);
}

const rows = (items) => h("ul", { class: "rows" }, items);

function row(name, aside, remark, kind = "facts") {
  const line = h("p", { class: "bar" }, h("span", {}, name), h("span", { class: "facts" }, aside));
  return h("li", {}, line, remark && h("p", { class: kind }, remark));
}

/** `items` may be only the first of `count`; `command` lists them all. */
function folded(title, count, items, command) {
  const rest = count - items.length;
  const ontoggle = (event) => unfolded.set(title, event.target.open);
  return h(
    "details",
    { open: unfolded.get(title) ?? count <= FEW, ontoggle },
    h("summary", { "data-key": title }, `${title} (${number(count)})`),
    rows([...items, rest > 0 && row(`And ${number(rest)} more`, "", `mcp-fts ${command} lists them all.`)]),
  );
}
