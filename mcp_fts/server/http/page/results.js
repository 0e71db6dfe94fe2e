// The list of results. It may be drawn again at any time, and then keeps the reader's place in it.

import { byId, fill, h, refill } from "./dom.js";
import { state } from "./history.js";
import { card } from "./hits.js";
import { counted } from "./words.js";

const found = byId("found");
let cards = new Map(); // by what each shows

/** `replies` are the pages of one search. `isAgain` says that the same search is listed already. */
export function showResults(query, replies, isAgain) {
  const [first] = replies;
  const { top } = found.getBoundingClientRect();
  const inView = isAgain && found.scrollTop ? [...cards.values()].filter((each) => topOf(each) >= top) : [];
  const tops = inView.map(topOf);

  const completed = query !== state.asked.typed ? ` for ${query}` : "";
  fill(byId("summary"), first && (first.total ? counted(first.total, "document") + completed : "No documents"));
  showNotes(first?.notes ?? []);
  showCards(query, replies.flatMap((reply) => reply.documents));
  byId("more").hidden = !replies.at(-1)?.more;
  markOpener();

  const kept = inView.findIndex((each) => each.isConnected);
  if (kept >= 0) found.scrollTop += topOf(inView[kept]) - tops[kept];
  else found.scrollTop = state.scroll;
}

export function showNotes(notes) {
  fill(byId("notes"), notes.map((note) => h("li", { class: "caution" }, note)));
}

/** Offers the search with the reply's `corrections` made. `searchFor` is given that query. */
export function showCorrection(corrections = [], searchFor) {
  const { typed } = state.asked;
  const suggestions = new Map(corrections.map(({ word, suggestion }) => [word, suggestion]));
  const corrected = typed.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => suggestions.get(word.normalize()) ?? word);
  const button = h("button", { "data-key": "correction", onclick: () => searchFor(corrected) }, "Search for ", h("strong", {}, corrected));
  refill(byId("correction"), button);
  byId("correction").hidden = corrected === typed;
}

/** Says that a search is taking long. What is listed meanwhile is faded, as it answers another. */
export function showWaiting(isWaiting) {
  const earlier = byId("summary").textContent ? " These results are of the previous search." : "";
  fill(byId("waiting"), isWaiting && `Waiting for the server…${earlier}`);
}

/** Shows which result is being read. */
export function markOpener() {
  for (const stop of document.querySelectorAll(".hit .stop")) {
    stop.ariaCurrent = stop.dataset.key === state.reading?.key ? "true" : null;
  }
}

const topOf = (element) => element.getBoundingClientRect().top;

/** An unchanged list is left alone, and with it a selection or a click that is under way. */
function showCards(query, documents) {
  const looks = (hit) => JSON.stringify([query, hit], (name, value) => (name.includes("score") ? undefined : value));
  cards = new Map(documents.map((hit) => [looks(hit), cards.get(looks(hit)) ?? card(hit, query)]));
  const [before, now] = [byId("hits").children, [...cards.values()]];
  if (before.length !== now.length || now.some((each, n) => each !== before[n])) refill(byId("hits"), now);
}
