// Starts the page, and shows the view that the URL names: the search, #read or #status.

import { hasToken, server, setToken } from "./api.js";
import { byId, fill } from "./dom.js";
import { revealFacets } from "./facets.js";
import { setUpKeys } from "./keys.js";
import { poll, setUpProgress } from "./progress.js";
import { closeReader, isReading, setUpReader } from "./reader.js";
import { refresh, search, setUpSearch } from "./search.js";
import { showStatus } from "./status.js";

const tokenIn = (link) => new URLSearchParams(link.split("#")[1]).get("token");

function go(view) {
  if (location.hash.slice(1) === view) return;
  history.replaceState(null, "", view ? `#${view}` : "/");
  showView();
}

function showView() {
  const view = !hasToken() ? "locked" : location.hash === "#status" ? "status" : "search";
  const isNew = byId(view).hidden;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== view;
  byId("status-link").setAttribute("aria-current", view === "status" && "page");
  if (location.hash !== "#read") closeReader();
  else if (!isReading()) go("");
  if (isNew) byId({ locked: "token", status: "status", search: "query" }[view]).focus();
  if (view === "status") showStatus();
}

async function start(token) {
  if (token) {
    setToken(token);
    history.replaceState(null, "", "/"); // out of sight, and out of a copied address
  }
  showView();
  await poll(); // first, so that indexing which ends during the search is noticed
  if (hasToken()) search();
}

function showTrouble(text) {
  fill(byId("trouble"), text).hidden = !text;
}

server.addEventListener("answered", () => showTrouble(""));
server.addEventListener("unreachable", () => showTrouble("The server does not answer. Start it with: mcp-fts serve --http"));
server.addEventListener("locked", () => {
  setToken("");
  showTrouble("The server does not accept that token.");
  showView();
});
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  start(tokenIn(byId("token").value) ?? byId("token").value);
  event.target.reset();
});
byId("close").addEventListener("click", () => go(""));
byId("facets-button").addEventListener("click", ({ target }) => revealFacets(target.ariaExpanded !== "true"));
addEventListener("hashchange", () => (tokenIn(location.hash) ? start(tokenIn(location.hash)) : showView()));

setUpSearch(() => go(""));
setUpReader();
setUpKeys(go);
setUpProgress(() => Promise.all([refresh(), byId("status").hidden || showStatus()]));
start(tokenIn(location.hash));
