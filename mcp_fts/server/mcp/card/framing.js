// Which part of a picture or text the card shows. In the chat a card is low, and does not scroll.

const LEGIBLE = 680; // pixels of width at which a page's body text can be read
const AROUND = 70; // pixels above and below the quote
const SIDES = 12; // pixels beside it

/** Sizes the two panes, either of which may be missing, and moves each to the quote. */
export function frame(paper, text, picture, { isWhole, isFullscreen }) {
  if (paper) {
    const sheet = paper.firstChild;
    paper.style.height = sheet.style.width = "";
    if (picture.boxes.length && !isWhole) closeUp(paper, sheet, picture.boxes);
    else if (!isFullscreen) fitWhole(paper, sheet, picture);
    centre(paper, ".box");
  }
  if (text) centre(text, "mark");
}

function closeUp(paper, sheet, boxes) {
  const span = (start, size) => Math.max(...boxes.map((box) => box[start] + box[size])) - Math.min(...boxes.map((box) => box[start]));
  const widest = (paper.clientWidth - 2 * SIDES) / span("left", "width"); // at which no line is cut
  sheet.style.width = `${Math.max(paper.clientWidth, Math.min(LEGIBLE, widest))}px`;
  paper.style.height = `${span("top", "height") * sheet.offsetHeight + 2 * AROUND}px`;
  // A quote that is too tall is made smaller rather than cut.
  const room = (paper.clientHeight - 2 * SIDES) / (span("top", "height") * sheet.offsetHeight);
  if (room < 1) sheet.style.width = `${room * sheet.offsetWidth}px`;
}

function fitWhole(paper, sheet, { width, height }) {
  sheet.style.width = `${Math.min(paper.clientWidth, (paper.clientHeight * width) / height)}px`;
}

/** What does not fit is shown from its start. */
function centre(pane, selector) {
  const marks = [...pane.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  if (!marks.length) return;
  const own = pane.getBoundingClientRect();
  const shift = (start, end, room) => {
    const [low, high] = [Math.min(...marks.map((each) => each[start])), Math.max(...marks.map((each) => each[end]))];
    return low - own[start] - Math.max((room - (high - low)) / 2, 0);
  };
  pane.scrollBy(shift("left", "right", pane.clientWidth), shift("top", "bottom", pane.clientHeight));
}
