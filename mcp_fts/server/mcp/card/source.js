// The source card: a page's picture with the quote boxed, or its text with the quote marked.

import { boxedPage } from "../../http/page/boxes.js";
import { byId, fill, h, refill } from "../../http/page/dom.js";
import { elements } from "../../http/page/excerpt.js";
import { cautions, dotted, facts, page } from "../../http/page/words.js";
import { frame } from "./framing.js";
import { askForMode, callTool, connect, context, textOf } from "./host.js";

const WARNINGS = {
  distorted: ({ left_out: words }) => `The quote leaves out ${words.map((each) => `“${each}”`).join(", ")}, which may change its meaning.`,
  differs: () => "The quote was not found as given. The nearest wording is marked.",
  absent: () => "The quote was not found in this document’s text.",
};

const card = byId("card");
const notice = h("p", { id: "notice", class: "facts", role: "status" });
let asked, shown;
let turn = 0;
let isWhole = false;

fill(card, h("p", { class: "facts" }, "Looking up the source…"));
connect(
  {
    input({ path, member, page, quote }) {
      asked = { path, member, page, quote };
      load(0);
    },
    result: (result) => result.isError && fail(textOf(result)),
    cancelled: () => shown || fail("The request was cancelled."),
    context: ({ displayMode }) => (displayMode ? setWhole(displayMode === "fullscreen") : arrange()),
  },
  ["inline", "fullscreen"],
);
addEventListener("resize", arrange);

async function load(wanted) {
  try {
    shown = await callTool("read_source", { ...asked, turn: wanted });
    turn = wanted;
    draw();
  } catch (error) {
    fail(error.message, h("button", { onclick: () => load(wanted) }, "Try again"));
  }
}

function fail(message, action) {
  shown = null;
  fill(card, h("p", { class: "caution" }, message), action && h("footer", {}, action));
}

function draw() {
  const { source, picture, text, no_picture: noPicture } = shown;
  const found = source.document;
  const stands = ["exact", "abridged"].includes(source.verdict);
  const unread = !stands && found.unread && `Not all of it could be read: ${found.unread}`;
  refill(
    card,
    h("header", {}, h("h1", { dir: "auto" }, found.title), h("p", { class: "facts" }, dotted(place(), facts(found)))),
    [...warnings(source), ...cautions(found), unread, noPicture].map((each) => each && h("p", { class: "caution" }, each)),
    picture && h("div", { id: "paper", class: "pane" }, boxedPage(picture)),
    text && h("div", { id: "text", class: "pane" }, elements(text, {})),
    !(picture || text || noPicture) && h("p", { class: "facts" }, "The index has no text to show here."),
    h("footer", {}, buttons(), notice),
  );
  arrange();
}

function place() {
  const { found } = shown.source;
  const own = found && turn === 0 ? found : { page: shown.page, attachment: found?.attachment };
  return page(own, shown.text?.file_type) || (own.line && `line ${own.line}`);
}

function warnings(source) {
  const isElsewhere = source.found && source.verdict !== "differs" && source.asked_page && !source.pages.includes(source.asked_page);
  const cited = page({ page: source.asked_page }, shown.text?.file_type);
  return [WARNINGS[source.verdict]?.(source), isElsewhere && `It is not on ${cited}, which was cited.`];
}

function buttons() {
  const button = (key, label, onclick) => h("button", { id: key, "data-key": key, onclick }, label);
  const more = shown.picture || (shown.page && shown.is_whole_page) ? "Whole page" : "More text";
  const isLast = turn + 1 === shown.turns;
  return [
    (shown.picture || shown.text) && button("whole", isWhole ? "Show less" : more, toggleWhole),
    shown.turns > 1 && button("turn", isLast ? "Start of the quote" : "Rest of the quote", () => load(isLast ? 0 : turn + 1)),
    button("open", "Open file", open),
  ];
}

async function toggleWhole() {
  const wanted = !isWhole;
  await askForMode(wanted ? "fullscreen" : "inline");
  setWhole(wanted);
}

function setWhole(wanted) {
  isWhole = wanted;
  if (shown) draw();
}

function arrange() {
  card.classList.toggle("whole", isWhole);
  if (shown) frame(byId("paper"), byId("text"), shown.picture, { isWhole, isFullscreen: context.displayMode === "fullscreen" });
}

async function open() {
  const { path, member } = shown.source.document;
  fill(notice, "Opening…");
  try {
    const opened = await callTool("open_document", { path, member });
    fill(notice, opened.in_folder ? "Shown in its folder." : "Opened.");
  } catch (error) {
    fill(notice, error.message);
  }
}
