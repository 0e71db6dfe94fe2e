// The search view: what is asked, which of it is a new search, and when it is asked again.

import { latestOnly, post, Refusal } from "./api.js";
import { byId } from "./dom.js";
import { showFacets } from "./facets.js";
import { amend, noteScroll, state, visit } from "./history.js";
import { requestFor } from "./request.js";
import { markOpener, showCorrection, showNotes, showResults, showWaiting } from "./results.js";

const PAUSE = 120; // milliseconds without a key, before searching
const LOOK = 1500; // after so long the results have been seen, and deleting starts another search
const SLOW = 600; // after so long without an answer, the old results are marked as such
const controls = { typed: byId("query"), since: byId("since"), order: byId("order") };
const nextSignal = latestOnly();

let wanted; // the `asked` and `pages` that are listed or on their way
let listed; // {asked, request, replies}
let loading; // the promise of the latest load
let draft; // the `asked` that further keys go on with, in the same history entry
let timer;
let lastKey = 0;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function setUpSearch() {
  const box = controls.typed;
  box.addEventListener("beforeinput", ({ inputType, timeStamp }) => {
    const replacesAll = box.value && box.selectionEnd - box.selectionStart === box.value.length;
    if (replacesAll || (inputType.startsWith("delete") && timeStamp - lastKey > LOOK)) draft = null;
    lastKey = timeStamp;
  });
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(type, PAUSE);
  });
  box.addEventListener("blur", () => {
    if (timer) type();
    draft = null;
  });
  for (const name of ["since", "order"]) controls[name].addEventListener("change", () => ask({ [name]: controls[name].value }));
  byId("search-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    type(true);
    draft = null;
    await loading;
    if (document.activeElement === box) document.querySelector(".hit .stop")?.focus();
  });
  byId("more").addEventListener("click", async () => {
    const count = byId("hits").children.length;
    amend({ pages: listed.replies.length + 1 });
    await loading;
    byId("hits").children[count]?.querySelector(".stop").focus();
  });
  byId("found").addEventListener("scroll", ({ target }) => {
    if (target.checkVisibility() && same(listed?.asked, state.asked)) noteScroll(target.scrollTop);
  });
}

function type(entered = false) {
  timer = clearTimeout(timer);
  const typed = controls.typed.value;
  ask({ typed, entered }, draft === state.asked || typed === state.asked.typed);
  draft = state.asked;
}

function ask(changes, goesOn = false) {
  const record = goesOn && !state.reading && !state.status ? amend : visit;
  record({ asked: { ...state.asked, ...changes }, pages: 1, scroll: 0, reading: null, depth: 0, status: false });
}

function correct(typed) {
  ask({ typed, entered: true });
  byId("found").focus();
}

function toggle(field, value) {
  const others = state.asked.chosen.filter((each) => each[0] !== field || each[1] !== value);
  ask({ chosen: others.length < state.asked.chosen.length ? others : [...others, [field, value]] });
}

/** Makes the list that of the history entry. */
export function showSearch() {
  const { asked, pages } = state;
  markOpener();
  if (same(wanted, { asked, pages })) return void (byId("found").scrollTop = state.scroll);
  timer = clearTimeout(timer);
  for (const [name, control] of Object.entries(controls)) if (control.value !== asked[name]) control.value = asked[name];
  loading = load(same(listed?.asked, asked) && listed.replies.length < pages ? listed : null);
}

/** For when the index has changed. A list that is out of sight waits until it is shown. */
export async function refresh() {
  if (listed) listed.isOld = true;
  if (byId("search").hidden) wanted = null;
  else await (loading = load(null));
}

/** `begun` has the first pages already. */
async function load(begun) {
  const { asked, pages } = state;
  const signal = nextSignal();
  const isAgain = same(listed?.asked, asked);
  wanted = { asked, pages };
  if (!isAgain) byId("more").hidden = true;
  const slow = setTimeout(() => signal.aborted || showWaiting(!isAgain), SLOW);
  try {
    const request = begun?.request ?? (await requestFor(asked, signal));
    const replies = begun && !begun.isOld ? [...begun.replies] : [];
    while (replies.length < pages && (replies.at(-1)?.more ?? true)) {
      replies.push(await post("/search", { ...request, page: replies.length + 1 }, signal));
    }
    listed = { asked, request, replies };
    showFacets(replies[0].facets, asked.chosen, toggle);
    showResults(request.query, replies, isAgain);
    showCorrection(replies[0].corrections, correct);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    wanted = null; // so that it can be tried again
    if (!isAgain) {
      listed = null;
      showFacets({}, asked.chosen, toggle);
      showResults("", [], false);
      showCorrection();
    }
    showNotes([error.message]);
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) showWaiting(false);
  }
}
