// The picture of a PDF's page, or of an image, beside its text.

import { get, latestOnly } from "./api.js";
import { byId, fill, h } from "./dom.js";

const PAUSE = 150; // milliseconds on one page before it is drawn, which costs the server a process
const figure = byId("picture");
const button = byId("picture-button");
const nextSignal = latestOnly();

let isWanted = matchMedia("(width >= 52rem)").matches;
let current = [null]; // the arguments of `showPicture`
let drawn, address, timer;

export function setUpPicture() {
  button.addEventListener("click", () => {
    isWanted = !isWanted;
    showPicture(...current);
  });
}

const hasPicture = (found) => ["pdf", "image"].includes(found?.file_type) && !found.member && !found.offline;

/** Without a `page`, only its room is made, so that the text is laid out once. */
export function showPicture(found, page) {
  current = [found, page];
  button.hidden = !hasPicture(found);
  button.ariaPressed = isWanted;
  figure.hidden = button.hidden || !isWanted;
  const key = figure.hidden || !page ? null : `${page} ${found.path}`;
  if (key === drawn) return;
  drawn = key;
  const signal = nextSignal();
  clearTimeout(timer);
  URL.revokeObjectURL(address);
  fill(figure, key && h("p", { class: "facts" }, `Drawing page ${page}…`));
  if (key) timer = setTimeout(draw, PAUSE, found.path, page, signal);
}

async function draw(path, page, signal) {
  try {
    address = URL.createObjectURL(await get("/document", { path, pages: page, image: true }, signal));
    const onclick = ({ target }) => target.classList.toggle("large");
    fill(figure, h("img", { src: address, alt: `Page ${page}`, onclick }));
  } catch (error) {
    if (signal.aborted) return;
    const again = h("button", { onclick: () => draw(path, page, nextSignal()) }, "Try again");
    fill(figure, h("p", { class: "caution" }, error.message), again);
  }
}
