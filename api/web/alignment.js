// Two texts with their matched words marked. Two single lines are linked by curves. Longer texts
// stand side by side with their pairs numbered, as a curve would cross other words.

import { fill, h, scrolling } from "./dom.js";
import { marked } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";

/** Marks the `matches`, as `judged` gives them. Returns a function that picks one out, or none. */
export function drawAlignment(frame, a, b, { left, right, unknown }, matches) {
  const [first, second] = [marked(a, left, { unknown }), marked(b, right, { unknown })];
  const canvas = document.createElementNS(SVG, "svg");
  canvas.ariaHidden = "true";
  const panes = [
    scrolling("Words of the first", h("p", { className: "a" }, first.parts)),
    scrolling("Words of the second", h("p", { className: "b" }, second.parts)),
  ];
  fill(frame, canvas, panes);

  const links = linksOf(matches, first, second);
  const pick = (isWanted) => {
    const wanted = links.filter(isWanted).flatMap(({ ends, path }) => [...ends, path ?? []].flat());
    for (const part of frame.querySelectorAll(".picked")) part.classList.remove("picked");
    for (const part of wanted) part.classList.add("picked");
    return wanted;
  };
  const pairs = links.filter(({ ends }) => ends.length === 2);
  const largest = Math.max(...pairs.map(({ share }) => share), Number.MIN_VALUE);
  pairs.forEach((link, index) => {
    const strength = link.share / largest;
    link.path = canvas.appendChild(document.createElementNS(SVG, "path"));
    link.path.style.strokeWidth = 1 + 5 * strength;
    link.path.style.opacity = 0.25 + 0.5 * strength;
    for (const { dataset } of link.ends)
      dataset.pairs = [dataset.pairs, index + 1].filter(Boolean).join(",");
  });
  for (const end of links.flatMap(({ ends }) => ends)) {
    end.classList.add(end.dataset.pairs ? "matched" : "topical");
    end.onpointerenter = () => pick(({ ends }) => ends.includes(end));
    end.onpointerleave = () => pick(() => false);
  }

  const layOut = () => {
    frame.classList.add("linked");
    const areLines = panes.every((pane) => pane.scrollWidth <= pane.clientWidth);
    const isLinked = frame.classList.toggle("linked", areLines);
    for (const pane of panes) pane.tabIndex = isLinked ? -1 : 0;
    for (const link of pairs) link.path.setAttribute("d", isLinked ? curve(frame, link.ends) : "");
  };
  layOut();
  // The canvas has the frame's width and no height, so laying out cannot resize it again.
  new ResizeObserver(layOut).observe(canvas);
  return (match) => pick((link) => link.matches.includes(match)).forEach(scrollPaneTo);
}

/** Several matches may join the same two words, and then share one link. */
function linksOf(matches, left, right) {
  const links = [];
  for (const match of matches) {
    const ends = match.good.flatMap((side) => ({ left, right })[side].markOf(match[side]) ?? []);
    if (!ends.length) continue;
    let link = links.find(({ ends: [from, to] }) => from === ends[0] && to === ends[1]);
    if (!link) links.push((link = { ends, matches: [], share: 0 }));
    link.matches.push(match);
    link.share += match.share;
  }
  return links;
}

function scrollPaneTo(mark) {
  const pane = mark.closest(".scrolling");
  if (!pane) return;
  const offset = mark.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  pane.scrollTop += offset - pane.clientHeight / 2;
}

function curve(frame, ends) {
  const origin = frame.getBoundingClientRect();
  const [top, bottom] = ends.map((end) => end.getBoundingClientRect());
  const [x1, x2] = [top, bottom].map((box) => box.left + box.width / 2 - origin.left);
  const [y1, y2] = [top.bottom - origin.top, bottom.top - origin.top];
  return `M${x1} ${y1} C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;
}
