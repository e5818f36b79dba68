// A list of any length, of which only the rows in sight are in the page.

import { fill, h } from "./dom.js";

const ROW_PX = 52;
const SPARE_ROWS = 4;

/** `contentOf` gives the children of the row at a place, and `onPick` hears of a click on it. */
export function listbox(box, contentOf, onPick) {
  const rows = h("div", { role: "presentation" });
  let [length, selected] = [0, 0];
  const rowAt = (place) => {
    const state = {
      ariaSelected: place === selected,
      ariaPosInSet: place + 1,
      ariaSetSize: length,
    };
    const row = h("div", { id: `${box.id}-${place}`, role: "option", ...state }, contentOf(place));
    Object.assign(row.style, { top: `${place * ROW_PX}px`, height: `${ROW_PX}px` });
    return row;
  };
  const draw = () => {
    const first = Math.max(0, Math.floor(box.scrollTop / ROW_PX) - SPARE_ROWS);
    const count = Math.min(length - first, Math.ceil(box.clientHeight / ROW_PX) + 2 * SPARE_ROWS);
    const places = new Set(Array.from({ length: count }, (_, at) => first + at));
    fill(rows, length && [...places.add(selected)].map(rowAt));
  };
  fill(box, rows).onscroll = draw;
  box.onclick = ({ target }) => {
    const row = target.closest("[role=option]");
    if (row) onPick(row.ariaPosInSet - 1);
  };
  new ResizeObserver(draw).observe(box);

  return function show(newLength, place) {
    [length, selected] = [newLength, place];
    rows.style.height = `${length * ROW_PX}px`;
    const lowest = (place + 2) * ROW_PX - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), (place - 1) * ROW_PX);
    box.setAttribute("aria-activedescendant", length ? `${box.id}-${place}` : "");
    draw();
  };
}
