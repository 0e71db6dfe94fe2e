// The facets beside the results, and the chosen values above them.

import { byId, fill, h, refill } from "./dom.js";
import { capitalised, language, number } from "./words.js";

const FEW = 6;
// In this order; the user's own facets follow. Nearly every document has a topic of its own, so that is left out.
const TITLES = new Map([
  ["collection", "Collection"],
  ["version", "Version"],
  ["file_type", "Type"],
  ["year", "Year"],
  ["language", "Language"],
  ["author", "Author"],
  ["component", "Folder"],
  ["file_extension", "Extension"],
]);
// These often divide the documents just as another facet does, and are then left out.
const FINER_THAN = new Map([
  ["component", "collection"],
  ["file_extension", "file_type"],
]);
const expanded = new Set();

const title = (field) => TITLES.get(field) ?? capitalised(field.replaceAll("_", " "));
const label = (field, value) => (field === "language" ? language(value) : value);

export function showFacets(facets, chosen, toggle) {
  const sizes = (field) => facets[field]?.map(({ count }) => count).join();
  const offersChoice = (field) => facets[field].length > 1 && sizes(field) !== sizes(FINER_THAN.get(field));
  const fields = [...new Set([...TITLES.keys(), ...Object.keys(facets)])]
    .filter((field) => facets[field] && field !== "topic")
    .filter((field) => offersChoice(field) || chosen.some((each) => each[0] === field));
  const draw = () => refill(byId("groups"), fields.map((field) => group(field, facets[field], chosen, toggle, draw)));
  draw();
  fill(byId("chosen"), chosen.map(([field, value]) => chip(field, value, toggle)));
}

/** In a narrow window they lie over the results. */
export function setUpFacets() {
  byId("facets-button").addEventListener("click", ({ target }) => revealFacets(target.ariaExpanded !== "true"));
  byId("facets-close").addEventListener("click", () => {
    revealFacets(false);
    byId("facets-button").focus();
  });
  document.addEventListener("pointerdown", ({ target }) => target.closest("#facets, #facets-button") || revealFacets(false));
}

export function revealFacets(shown) {
  byId("facets-button").setAttribute("aria-expanded", shown);
  if (shown) byId("groups").querySelector("button")?.focus();
}

function group(field, counts, chosen, toggle, redraw) {
  const isChosen = (value) => chosen.some((each) => each[0] === field && each[1] === value);
  const isOpen = expanded.has(field);
  const shown = counts.filter(({ value }, rank) => isOpen || rank < FEW || isChosen(value));
  const choice = ({ value, count }) =>
    h(
      "button",
      { "aria-pressed": `${isChosen(value)}`, "data-key": `${field}=${value}`, title: value, onclick: () => toggle(field, value) },
      h("span", { class: "value" }, label(field, value)),
      h("span", { class: "count" }, number(count)),
    );
  const onclick = () => {
    if (!expanded.delete(field)) expanded.add(field);
    redraw();
  };
  return h(
    "div",
    { role: "group", "aria-label": title(field) },
    h("h2", {}, title(field)),
    shown.map(choice),
    counts.length > FEW && h("button", { "aria-expanded": `${isOpen}`, "data-key": field, onclick }, isOpen ? "Fewer" : "More"),
  );
}

function chip(field, value, toggle) {
  const text = `${title(field)}: ${label(field, value)}`;
  const onclick = () => {
    byId("found").focus();
    toggle(field, value);
  };
  return h("button", { "aria-label": `Remove the filter ${text}`, onclick }, `${text} ✕`);
}
