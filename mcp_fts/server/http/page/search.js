// The search view: what is asked, and when it is asked again.

import { latestOnly, post, Refusal } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { showFacets } from "./facets.js";
import { card } from "./hits.js";
import { requestFor } from "./request.js";
import { counted } from "./words.js";

const PAUSE = 120; // milliseconds without a key, before searching
const controls = { typed: byId("query"), since: byId("since"), order: byId("order") };
const nextSignal = latestOnly();

// It outlasts a reload, and stays out of the URL and so out of the browser's history.
const asked = JSON.parse(sessionStorage.getItem("asked")) ?? { typed: "", since: "", order: "", chosen: [] };
let shown; // the request of the last page that is listed
let timer;

export function setUpSearch(onAsk) {
  for (const [name, control] of Object.entries(controls)) {
    control.value = asked[name];
    control.addEventListener("input", () => {
      onAsk();
      if (name === "typed") asked.entered = false;
      clearTimeout(timer);
      timer = setTimeout(search, name === "typed" ? PAUSE : 0);
    });
  }
  byId("search-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    onAsk();
    asked.entered = true;
    await search();
    if (document.activeElement === controls.typed) document.querySelector(".hit .stop")?.focus();
  });
  byId("more").addEventListener("click", showMore);
}

export async function search() {
  clearTimeout(timer);
  for (const [name, control] of Object.entries(controls)) asked[name] = control.value;
  sessionStorage.setItem("asked", JSON.stringify(asked));
  const signal = nextSignal();
  byId("more").hidden = true;
  try {
    const request = await requestFor(asked, signal);
    show(request, await post("/search", request, signal));
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    show(null, { documents: [], facets: {}, notes: [error.message] });
  }
}

/** For when the index has changed. Someone who is working with the results is not disturbed. */
export async function refresh() {
  const isInUse = byId("search").contains(document.activeElement) || byId("found").scrollTop > 0;
  if (!isInUse || !byId("hits").firstChild) await search();
}

function show(request, result) {
  shown = request;
  const completed = request && request.query !== asked.typed ? ` for ${request.query}` : "";
  fill(byId("summary"), request && (result.total ? counted(result.total, "document") + completed : "No documents"));
  showNotes(result.notes);
  showFacets(result.facets, asked.chosen, toggle);
  fill(byId("hits"), result.documents.map((found) => card(found, request)));
  byId("more").hidden = !result.more;
  byId("found").scrollTop = 0;
}

function showNotes(notes) {
  fill(byId("notes"), notes.map((note) => h("li", { class: "caution" }, note)));
}

async function showMore() {
  const request = { ...shown, page: (shown.page ?? 1) + 1 };
  const signal = nextSignal();
  try {
    const result = await post("/search", request, signal);
    const cards = result.documents.map((found) => card(found, request));
    shown = request;
    byId("hits").append(...cards);
    cards[0]?.querySelector(".stop").focus();
    byId("more").hidden = !result.more;
  } catch (error) {
    if (!signal.aborted) showNotes([error.message]);
  }
}

function toggle(field, value) {
  const others = asked.chosen.filter((each) => each[0] !== field || each[1] !== value);
  asked.chosen = others.length < asked.chosen.length ? others : [...others, [field, value]];
  search();
}
