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
