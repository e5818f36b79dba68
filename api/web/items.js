// An item of a collection: its name, its columns, and the passage that matters.

import { address } from "./addresses.js";
import { emptyCard, h, muted } from "./dom.js";
import { charactersOf, judged, marked } from "./words.js";

const NAMING = /(^|[\W_])(name|title|subject|headline|heading)$/i;
const PASSAGE = 220;
const LEAD = 50;
const MOST_MEMBERS = 10;
const LONGEST_CELL = 80;

export const inputOf = (item) => item.text ?? item.concepts;

export function noCollection(purpose) {
  const link = h("a", { href: address("datasets", { kind: "collection" }) }, "Load a collection");
  return emptyCard(`There is nothing to ${purpose} yet. `, link, ", such as a table of tickets.");
}

/** With an explanation, the item's matched words are marked and its passage is where they are. */
export function itemCard(item) {
  const input = inputOf(item);
  const cells = Object.entries(item.columns).filter(([, cell]) => cell);
  const isText = !Array.isArray(input);
  // A text's label is more often its class than its name.
  const isName = ([column]) => NAMING.test(column) || (!isText && /label$/i.test(column));
  const name = cells.find(isName)?.[1] ?? "";
  const matches = item.matches ? judged(item).filter(({ good }) => good.includes("right")) : [];
  const words = matches.map(({ right }) => right);
  const isHeading = isText && name && `${input}\n`.startsWith(`${name}\n`);
  const start = isHeading ? charactersOf(name).length : 0;
  const fields = isHeading ? input.split("\n") : [];
  const facts = cells.filter(
    ([, cell]) => cell !== name && cell.length <= LONGEST_CELL && !fields.includes(cell),
  );
  return h(
    "div",
    { className: "item b" },
    name && h("h3", {}, isHeading ? highlighted(input, words, { end: start }).parts : name),
    h(
      "p",
      { className: "excerpt" },
      isText ? passage(input, matches, start) : members(item, words),
    ),
    h(
      "p",
      { className: "about" },
      h("code", {}, item.id),
      facts.map(([column, cell]) => h("span", {}, muted(`${column}: `), cell)),
    ),
  );
}

function highlighted(input, words, range, others = []) {
  const found = marked(input, [...words, ...others], range);
  for (const word of words) found.markOf(word)?.classList.add("matched");
  return found;
}

/** The stretch after `first` that carries most of the score. */
function passage(text, matches, first) {
  const characters = charactersOf(text);
  const shareFrom = (start) =>
    matches
      .filter(({ right }) => right.start >= start && right.end <= start + PASSAGE)
      .reduce((sum, { share }) => sum + share, 0);
  const last = characters.length - PASSAGE;
  const starts = matches.map(({ right }) => Math.max(first, Math.min(last, right.start - LEAD)));
  let start = starts.reduce((best, one) => (shareFrom(one) > shareFrom(best) ? one : best), first);
  let end = start + PASSAGE;
  const toSpace = (at, step) => {
    for (let left = LEAD / 2; left && /\S/.test(characters[at] ?? " "); left -= 1) at += step;
    return at;
  };
  [start, end] = [Math.max(first, toSpace(start, -1)), toSpace(end, 1)];
  const words = matches.map(({ right }) => right);
  const { parts } = highlighted(text, words, { start, end });
  return [start > first && "…", parts, end < characters.length && "\u00a0…"];
}

/** A set shows its matches first, as only a few members fit. */
function members({ concepts, right }, words) {
  const { marks } = highlighted(concepts, words, {}, right);
  const matched = marks.filter((mark) => mark.matches(".matched"));
  const all = right ? [...new Set([...matched, ...marks])] : concepts;
  const shown = all.slice(0, Math.max(MOST_MEMBERS, matched.length));
  const rest = concepts.length - shown.length;
  return [shown.flatMap((one) => [" · ", one]).slice(1), rest > 0 && muted(` and ${rest} more`)];
}
