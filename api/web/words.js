// An input with its words marked, and which of an explanation's matches deserve a highlight.

import { h } from "./dom.js";

const SLIGHT = 0.06;
const POOR = 0.3;
const UNMATCHED = /^No good match, on the (left|right): (.*?)(?: and more)?\.$/;

/** Less the matches that are slight beside the largest, which would only clutter. */
export const weighty = (matches) =>
  matches.filter(({ share }) => share >= SLIGHT * matches[0].share);

/**
 * The weighty matches, each with `good`: the sides whose word has a good match.
 * A pair adds a little to a score even where the notes say that it is no good.
 */
export function judged({ matches, notes }) {
  const unmatched = { left: "", right: "" };
  for (const note of notes) {
    const [, side, words] = note.match(UNMATCHED) ?? [];
    if (side) unmatched[side] += `, ${words}, `;
  }
  return weighty(matches).map((match) => {
    const sides = ["left", "right"].filter((side) => match[side]);
    const isListed = sides.some((side) => unmatched[side].includes(`, ${match[side].text}, `));
    const isPoor =
      isListed || ((match.similarity ?? 1) < POOR && notes.some((n) => UNMATCHED.test(n)));
    return { ...match, good: isPoor ? [] : sides };
  });
}

const isId = ({ text, concepts }) => concepts.length === 1 && concepts[0].id === text;

/** A concept's id reads better as its label. */
export const written = (word) => (isId(word) ? word.concepts[0].label : word.text);

/** A word with what is said of it. The style sheet writes that, so a copied text stays as it was. */
export function said(word, text = written(word)) {
  const isDenied = word.denied && word.status !== "denied";
  const status = [word.status !== "stated" && word.status, isDenied && "denied"].filter(Boolean);
  const tag = status.length && h("span", { className: "status" });
  if (tag) tag.dataset.status = status.join(", ");
  return h("span", {}, word.denied ? h("s", {}, text) : text, tag);
}

/** The service counts code points, and a set's members as joined by line breaks. */
export const charactersOf = (input) => [...[input].flat().join("\n")];

/** The parts of an input from `start` to `end`, and a way to find the mark of a word. */
export function marked(input, words, { unknown = [], start = 0, end = Infinity } = {}) {
  const characters = charactersOf(input);
  const between = (from, to) => {
    const text = characters.slice(from, to).join("");
    return Array.isArray(input) ? text.replaceAll("\n", " · ") : text;
  };
  const [parts, marks] = [[], []];
  let at = start;
  for (const word of words.filter(Boolean).sort((a, b) => a.start - b.start)) {
    if (word.start < at || word.end > end) continue;
    const mark = said(word, isId(word) ? written(word) : between(word.start, word.end));
    mark.title = word.concepts.map(({ id }) => id).join(", ");
    mark.classList.toggle("unknown", unknown.includes(word.text));
    parts.push(between(at, word.start), mark);
    marks.push({ word, mark });
    at = word.end;
  }
  const markOf = (sought) =>
    sought && marks.find(({ word }) => word.start <= sought.start && sought.start < word.end)?.mark;
  return { parts: [...parts, between(at, end)], marks: marks.map(({ mark }) => mark), markOf };
}
