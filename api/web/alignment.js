// Two texts, with their matched words marked and linked.

import { fill, h } from "./dom.js";

const MOST_LINKS = 14;
const SLIGHT = 0.06;
const SVG = "http://www.w3.org/2000/svg";

/** Less the matches that are slight beside the largest, which would only clutter. */
export const weighty = (matches) => matches.filter(({ share }) => share >= SLIGHT * matches[0].share);

/** A concept's id reads better as its label. */
export function written({ text, concepts, denied }) {
  const isId = concepts.length === 1 && concepts[0].id === text;
  return isId ? `${denied ? "no " : ""}${concepts[0].label}` : text;
}

/** An input with some of its words marked, and each mark by where its word starts. */
export function marked(input, words, unknown = []) {
  // The service counts code points, and a set's members as joined by line breaks.
  const characters = [...[input].flat().join("\n")];
  const between = (start, end) => {
    const text = characters.slice(start, end).join("");
    return Array.isArray(input) ? text.replaceAll("\n", " · ") : text;
  };
  const [parts, marks] = [[], new Map()];
  let at = 0;
  for (const word of words.filter(Boolean).sort((a, b) => a.start - b.start)) {
    if (word.start < at) continue;
    const mark = h("span", { title: word.concepts.map(({ id }) => id).join(", ") }, written(word));
    mark.classList.toggle("denied", word.denied);
    mark.classList.toggle("unknown", unknown.includes(word.text));
    parts.push(between(at, word.start), mark);
    marks.set(word.start, mark);
    at = word.end;
  }
  return { parts: [...parts, between(at)], marks };
}

/** Returns a function that picks out some matches, or none. */
export function drawAlignment(frame, a, b, { left, right, matches, unknown }) {
  const [first, second] = [marked(a, left, unknown), marked(b, right, unknown)];
  const canvas = document.createElementNS(SVG, "svg");
  canvas.ariaHidden = "true";
  const texts = [h("p", { className: "a" }, first.parts), h("p", { className: "b" }, second.parts)];
  fill(frame, canvas, texts);

  // Several matches may join the same two words, and then share one link.
  const links = [];
  for (const match of weighty(matches)) {
    const [from, to] = [first.marks.get(match.left?.start), second.marks.get(match.right?.start)];
    if (!from || !to) continue;
    const link = links.find((known) => known.from === from && known.to === to);
    if (link) link.matches.push(match);
    else if (links.length < MOST_LINKS) links.push({ from, to, matches: [match] });
  }
  const shareOf = (link) => link.matches.reduce((sum, { share }) => sum + share, 0);
  const largest = Math.max(...links.map(shareOf), Number.MIN_VALUE);
  const pick = (isWanted) => {
    const wanted = links.filter(isWanted).flatMap(({ from, to, path }) => [from, to, path]);
    for (const part of frame.querySelectorAll(".picked")) part.classList.remove("picked");
    for (const part of wanted) part.classList.add("picked");
  };
  for (const link of links) {
    const strength = shareOf(link) / largest;
    link.path = canvas.appendChild(document.createElementNS(SVG, "path"));
    Object.assign(link.path.style, {
      strokeWidth: 1 + 5 * strength,
      opacity: 0.25 + 0.5 * strength,
    });
    for (const end of [link.from, link.to]) {
      end.classList.add("matched");
      end.onpointerenter = () => pick(({ from, to }) => from === end || to === end);
      end.onpointerleave = () => pick(() => false);
    }
  }

  const observer = new ResizeObserver(() => {
    if (!canvas.isConnected) return observer.disconnect();
    for (const link of links) link.path.setAttribute("d", curve(frame, link));
  });
  observer.observe(frame);
  return (match) => pick((link) => link.matches.includes(match));
}

function curve(frame, { from, to }) {
  const origin = frame.getBoundingClientRect();
  const [top, bottom] = [[...from.getClientRects()].at(-1), to.getClientRects()[0]];
  if (!top) return "";
  const [x1, x2] = [top, bottom].map((box) => box.left + box.width / 2 - origin.left);
  const [y1, y2] = [top.bottom - origin.top, bottom.top - origin.top];
  return `M${x1} ${y1} C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;
}
