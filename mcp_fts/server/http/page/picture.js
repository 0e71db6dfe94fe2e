// The picture of a PDF's page, or of an image, beside its text and with the matches boxed.

import { get, latestOnly } from "./api.js";
import { boxedPage } from "./boxes.js";
import { byId, fill, h } from "./dom.js";
import { number } from "./words.js";

const PAUSE = 150; // milliseconds on one page before it is drawn, which costs the server a process
const canvas = byId("drawing");
const button = byId("picture-button");
const nextSignal = latestOnly();

let isWanted = matchMedia("(width >= 52rem)").matches;
let found, query, page;
let textPage; // the page that the text was last seen at, which the picture may have been turned away from
let drawn, timer, onTurn;

/** `turned` is given the number of the page that the user turns to. */
export function setUpPicture(turned) {
  onTurn = turned;
  button.addEventListener("click", () => {
    isWanted = !isWanted;
    show();
  });
  byId("page-before").addEventListener("click", () => turn(-1));
  byId("page-after").addEventListener("click", () => turn(1));
  canvas.addEventListener("click", ({ target }) => target.matches("img") && canvas.classList.toggle("large"));
}

/** Makes room for a document's picture, so that the text is laid out once. No page is drawn yet. */
export function clearPicture(facts) {
  [found, page, textPage] = [facts];
  canvas.classList.remove("large");
  show();
}

/** Takes the document's current facts, and the query whose matches are boxed. */
export function setPictured(facts, marked) {
  [found, query] = [facts, marked];
  if (facts.text === "") page ??= 1;
  show();
}

/** Shows the page that is being read, once the text has moved to another. */
export function followText(reached) {
  if (reached === textPage) return;
  page = textPage = reached;
  show();
}

/** Tells where the text is being sent. If that is not known, the picture goes to wherever it arrives. */
export function expectText(destination) {
  textPage = destination;
}

function turn(by) {
  if (!(page + by >= 1 && page + by <= found.pages)) return;
  page += by;
  show();
  onTurn(page);
}

function show() {
  button.hidden = !["pdf", "image"].includes(found?.file_type) || Boolean(found.member || found.offline);
  button.ariaPressed = isWanted;
  byId("picture").hidden = button.hidden || !isWanted;
  const asked = byId("picture").hidden || !page ? null : { path: found.path, page, mark: query };
  showTurning();
  const key = asked && JSON.stringify([asked, found.content_hash]);
  if (key === drawn) return;
  drawn = key;
  const signal = nextSignal();
  clearTimeout(timer);
  fill(canvas, asked && h("p", { class: "facts" }, `Drawing page ${page}…`));
  if (asked) timer = setTimeout(draw, PAUSE, asked, signal);
}

function showTurning() {
  byId("turning").hidden = !(found?.pages > 1);
  fill(byId("page-number"), page && found.pages && `Page ${number(page)} of ${number(found.pages)}`);
  // A button that is really disabled would lose the focus.
  byId("page-before").ariaDisabled = !(page > 1);
  byId("page-after").ariaDisabled = !(page < found?.pages);
}

async function draw(asked, signal) {
  try {
    fill(canvas, boxedPage(await get("/picture", asked, signal)));
    canvas.querySelector(".box")?.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (signal.aborted) return;
    const again = h("button", { onclick: () => draw(asked, nextSignal()) }, "Try again");
    fill(canvas, h("p", { class: "caution" }, error.message), again);
  }
}
