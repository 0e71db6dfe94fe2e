// One result: a document and its passages.

import { h } from "./dom.js";
import { ofPassage } from "./marks.js";
import { prose } from "./prose.js";
import { read } from "./reader.js";
import { cautions, counted, facts, page } from "./words.js";

export function card(found, request) {
  const [best] = found.passages;
  const warnings = [
    found.semantic_only && "Found by meaning: it has none of the words",
    found.missing_terms && `Partial match, without: ${found.missing_terms.join(", ")}`,
    found.unread && `Not read: ${found.unread}`,
    ...cautions(found),
  ];
  const open = (passage) => (opener) => read(found, passage, request, opener);
  return h(
    "li",
    { class: "hit" },
    stop("head", open(best), h("h2", {}, found.title), h("p", { class: "facts", title: found.path }, facts(found))),
    warnings.map((warning) => warning && h("p", { class: "caution" }, warning)),
    found.passages.map((passage) => stop("passage", open(passage), place(found, passage), text(found, passage))),
    found.copies && h("p", { class: "facts", title: found.copies.join("\n") }, `And ${counted(found.copy_count, "identical file")}`),
  );
}

function place(found, passage) {
  const where = page(passage, found.file_type) || (passage.line && `line ${passage.line}`);
  const heading = passage.heading?.split(" > ").at(-1);
  if (!heading || heading === found.title || passage.text.includes(heading)) return h("div", { class: "place facts" }, where);
  return h("div", { class: "bar facts", title: passage.heading }, h("span", { class: "facts" }, `§ ${heading}`), h("span", {}, where));
}

function text(found, passage) {
  const headings = new Set(passage.heading?.split(" > "));
  return prose(passage.text, ofPassage(passage), { isCode: found.file_type === "code", headings });
}

/** Where the arrow keys stop. Not a <button>, whose text cannot be selected. */
function stop(kind, open, ...children) {
  const onclick = () => {
    if (getSelection().isCollapsed || !element.contains(getSelection().anchorNode)) open(element);
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open(element);
  };
  const element = h("div", { class: `stop ${kind}`, role: "button", tabindex: 0, onclick, onkeydown }, children);
  return element;
}
