// How far indexing has got, in words and as a bar.

import { counted, number } from "./words.js";

export const STATES = {
  idle: ["Status", "No indexing is under way"],
  indexing: ["Indexing", "Indexing"],
  paused: ["Paused", "Indexing is paused"],
  down: ["No server", "The server does not answer"],
  interrupted: ["Unfinished", "Indexing has not finished"],
};

function duration(seconds) {
  if (seconds < 60) return "under a minute";
  const minutes = Math.round(seconds / 60);
  return `about ${minutes < 120 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")}`;
}

export function sentence({ state, phase, done, total, error, erasure, watch, pages_left: pages, seconds_left: seconds }) {
  const left = pages ? `; ${counted(pages, "page")} left for OCR${seconds == null ? "" : `, ${duration(seconds)}`}` : "";
  const count = total ? `, ${number(done)} of ${number(total)}${left}` : "";
  const troubles = [error && `Last error: ${error}`, erasure, watch].filter(Boolean);
  return [`${STATES[state][1]}${phase ? ` (${phase}${count})` : ""}.`, ...troubles].join(" ");
}

export function setBar(bar, { state, done, total }) {
  bar.hidden = state !== "indexing" && !total;
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}
