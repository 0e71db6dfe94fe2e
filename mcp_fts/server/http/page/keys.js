// The keyboard. The help in index.html lists these keys.

import { byId } from "./dom.js";
import { revealFacets } from "./facets.js";
import { showMatch } from "./hits.js";
import { leave, showStatusView, state, toResults } from "./history.js";
import { step } from "./reader.js";

const isCovered = () => state.status || state.reading;

export function setUpKeys() {
  const toQuery = () => {
    byId("query").focus();
    byId("query").select();
  };
  const letters = {
    "/": toQuery,
    "?": () => byId("help").togglePopover(),
    n: () => step(1),
    p: () => step(-1),
    s: showStatusView,
    f: () => {
      toResults();
      revealFacets(true);
    },
  };

  function back() {
    revealFacets(false);
    if (isCovered()) leave();
    else toQuery();
  }

  function action({ key, target }) {
    if (key === "Escape") {
      const isOwn = byId("help").matches(":popover-open") || (target === byId("query") && !isCovered());
      return isOwn ? null : back; // the browser closes the help, and clears the box
    }
    if (key === "ArrowDown" || key === "ArrowUp") return arrow(target, key === "ArrowDown" ? 1 : -1);
    return target.matches("input, select") ? null : letters[key];
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !byId("locked").hidden) return;
    const act = action(event);
    if (!act) return;
    event.preventDefault();
    act();
  });
}

/** Moves through the facets, or from the search box through the results. Elsewhere, arrows scroll. */
function arrow(target, by) {
  const selector = byId("facets").contains(target) ? "#groups button" : "#query, .hit .stop, #more:not([hidden])";
  const stops = [...document.querySelectorAll(selector)];
  const isAdrift = !byId("search").hidden && (target === document.body || target === byId("found"));
  const at = isAdrift ? 0 : stops.indexOf(target);
  if (at < 0) return null;
  return () => {
    const next = stops[at + by];
    next?.focus();
    if (next?.matches(".passage")) showMatch(next);
  };
}
