// A page's picture with boxes laid over it.

import { h } from "./dom.js";

/** Takes what `GET /picture` gives. Places are percentages, so the boxes fit at any size. */
export function boxedPage({ page, image, width, height, boxes }) {
  return h("div", { class: "boxed" }, h("img", { src: image, width, height, alt: `Page ${page}` }), boxes.map(box));
}

function box(fractions) {
  const element = h("span", { class: "box" });
  for (const side of ["left", "top", "width", "height"]) element.style[side] = `${100 * fractions[side]}%`;
  return element;
}
