// What the page shows, as entries of the browser's history. Queries and paths stay out of the address.

const MOST_STEPS = 40; // a browser keeps some 50 entries

/**
 * `pages` of results are listed and scrolled by `scroll`. `reading` is {path, member, chunk, query, key},
 * with a `heading` or a `page` if the outline or the picture led to that chunk.
 * `depth` counts the entries since the list's own; `status` is "entered" if the entry before is what it covers.
 */
export let state = {
  asked: { typed: "", since: "", order: "", chosen: [] },
  pages: 1,
  scroll: 0,
  reading: null,
  depth: 0,
  status: false,
};

let show, timer;
let waiting; // writes for after the browser has gone back, which takes it a moment

/** `onShow` draws the state. `onArrive` is given an address that came from outside, which is then wiped. */
export function setUpHistory(onShow, onArrive) {
  show = onShow;
  const arrive = () => {
    const address = location.hash;
    state = history.state ?? { ...state, reading: null, depth: 0, status: address === "#status" };
    write("replaceState");
    onArrive(address);
  };
  addEventListener("popstate", () => {
    clearTimeout(timer);
    if (waiting) {
      for (const act of waiting) act();
      waiting = null;
    } else if (history.state && !location.hash.includes("=")) {
      state = history.state;
      show();
    } else arrive();
  });
  arrive();
}

/** A new entry. */
export function visit(changes) {
  write("replaceState");
  state = { ...state, ...changes };
  write("pushState");
  show();
}

export function amend(changes) {
  state = { ...state, ...changes };
  write("replaceState");
  show();
}

/** Browsers limit how often an entry may be written. */
export function noteScroll(scroll) {
  state.scroll = scroll;
  clearTimeout(timer);
  timer = setTimeout(write, 150, "replaceState");
}

export function showStatusView() {
  if (!state.status) visit({ status: "entered" });
}

/** Closes the status, or else the reader, by going back: that leaves no entry at which Back would do nothing. */
export function leave() {
  if (state.status) back(state.status === "entered" ? 1 : 0, { status: false });
  else if (state.reading) back(state.depth, { reading: null, depth: 0 });
}

export function toResults() {
  back(state.depth + (state.status === "entered" ? 1 : 0), { status: false, reading: null, depth: 0 });
}

function back(steps, changes) {
  if (steps && steps < Math.min(history.length, MOST_STEPS) && !waiting) {
    write("replaceState");
    waiting = [];
    history.go(-steps);
  }
  amend(changes);
}

function write(method) {
  const entry = { ...state };
  const act = () => history[method](entry, "", entry.status ? "/#status" : "/");
  if (waiting) waiting.push(act);
  else act();
}
