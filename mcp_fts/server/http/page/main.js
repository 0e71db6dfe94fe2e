// Starts the page, and shows what the current history entry names.

import { hasToken, server, setToken } from "./api.js";
import { byId, fill } from "./dom.js";
import { setUpFacets } from "./facets.js";
import { leave, setUpHistory, showStatusView, state, toResults } from "./history.js";
import { setUpKeys } from "./keys.js";
import { poll, setUpProgress } from "./progress.js";
import { checkReader, setUpReader, showReader } from "./reader.js";
import { refresh, setUpSearch, showSearch } from "./search.js";
import { showStatus } from "./status.js";

const tokenIn = (link) => new URLSearchParams(link.split("#")[1]).get("token");

let lastFocused; // in the search view or its box, for when the user comes back from the status

function show() {
  const view = !hasToken() ? "locked" : state.status ? "status" : "search";
  const isNew = byId(view).hidden;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  byId("status-link").setAttribute("aria-current", view === "status" && "page");
  const first = { locked: "token", status: "status", search: state.reading ? "sheet" : "query" }[view];
  if (isNew && view === "search" && !state.reading && lastFocused?.checkVisibility()) lastFocused.focus({ preventScroll: true });
  else if (isNew) byId(first).focus();
  if (view === "status") showStatus();
  if (view !== "search") return;
  showReader();
  showSearch();
}

/** For an address or a token from outside. */
async function start(token) {
  if (token) setToken(token);
  await poll(); // first, so that a change during the search is noticed
  show();
}

function showTrouble(text) {
  fill(byId("trouble"), text).hidden = !text;
}

server.addEventListener("answered", () => showTrouble(""));
server.addEventListener("unreachable", () => showTrouble("The server does not answer. Start it with: mcp-fts serve --http"));
server.addEventListener("locked", () => {
  setToken("");
  showTrouble("The server does not accept that token.");
  show();
});
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  start(tokenIn(byId("token").value) ?? byId("token").value);
  event.target.reset();
});
for (const id of ["search", "query"]) byId(id).addEventListener("focusin", ({ target }) => (lastFocused = target));
byId("close").addEventListener("click", leave);
for (const [id, go] of [["brand", toResults], ["status-link", showStatusView]]) {
  byId(id).addEventListener("click", (event) => {
    event.preventDefault();
    go();
  });
}

setUpSearch();
setUpFacets();
setUpReader();
setUpKeys();
setUpProgress(() => Promise.all([refresh(), checkReader(), state.status && showStatus()]));
setUpHistory(show, (address) => start(tokenIn(address)));
