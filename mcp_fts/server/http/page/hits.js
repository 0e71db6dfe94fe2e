// One result: a document and its passages.

import { h } from "./dom.js";
import { spansOf } from "./marks.js";
import { prose } from "./prose.js";
import { read } from "./reader.js";
import { cautions, counted, dotted, facts, page, sheetName } from "./words.js";

const FEW_COPIES = 3; // a longer list starts folded

export function card(found, query) {
  const [best] = found.passages;
  const warnings = [
    found.semantic_only && "Found by meaning: it has none of the words",
    found.missing_terms && `Partial match, without: ${found.missing_terms.join(", ")}`,
    found.unread && `Not read: ${found.unread}`,
    ...cautions(found),
  ];
  const opening = (kind, passage, ...children) =>
    stop(kind, JSON.stringify([found.path, found.member, kind === "passage" && passage.chunk_id]), (key) => read(found, passage, query, key), children);
  return h(
    "li",
    { class: "hit" },
    opening("head", best, h("h2", {}, found.title), h("p", { class: "facts", title: found.path }, facts(found))),
    warnings.map((warning) => warning && h("p", { class: "caution" }, warning)),
    found.passages.map((passage) => opening("passage", passage, place(found, passage), text(found, passage))),
    found.copies && copies(found),
    found.folded_messages && h("p", { class: "facts" }, `And ${counted(found.folded_messages, "more matching message")} in this conversation. Sort by date to list each.`),
  );
}

function copies({ copies: names, copy_count: count }) {
  return h(
    "details",
    { class: "copies facts", open: count <= FEW_COPIES },
    h("summary", {}, `And ${counted(count, "identical file")}`),
    h("ul", {}, names.map((name) => h("li", {}, name))),
  );
}

function place(found, passage) {
  const marks = [passage.chart && "large chart or picture", passage.overleaf && "continues on next page"];
  const where = dotted(page(passage, found.file_type) || (passage.line && `line ${passage.line}`), ...marks);
  const heading = passage.heading?.split(" > ").at(-1);
  const isKnown = heading === found.title || passage.text.includes(heading);
  if (!heading || (isKnown && !sheetName(passage, found.file_type))) return h("div", { class: "place facts" }, where);
  return h("div", { class: "bar facts", title: passage.heading }, h("span", { class: "facts" }, `# ${heading}`), h("span", {}, where));
}

function text(found, passage) {
  const keepsLines = found.file_type === "code" || Boolean(passage.row);
  return prose(passage.text, spansOf(passage.text, passage.highlights), { isCode: keepsLines });
}

/** Where the arrow keys stop. Not a <button>, whose text cannot be selected. */
function stop(kind, key, open, children) {
  const choose = () => {
    open(key);
    showMatch(element); // the reader has made the list narrower
  };
  const onclick = () => {
    if (getSelection().isCollapsed || !element.contains(getSelection().anchorNode)) choose();
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  };
  const element = h("div", { class: `stop ${kind}`, role: "button", tabindex: 0, "data-key": key, onclick, onkeydown }, children);
  return element;
}

/** A passage may be taller than the list, and its first match then counts for more than its start or its middle. */
export const showMatch = (element) => (element.querySelector("mark") ?? element).scrollIntoView({ block: "nearest" });
