// Find the right match for a row when none of its rivals is.

import { post } from "../api.js";
import { button, fill, h, muted } from "../dom.js";
import { failure } from "../messages.js";

const PAUSE_MS = 250;
const MOST = 6;

/** `place` has a search box and a `.found`. Enter takes the first, and Escape calls `onLeave`. */
export function finder(place, onPick, onLeave) {
  const [box, list] = [place.querySelector("input"), place.querySelector(".found")];
  let [run, usual, pause, asking] = [null, "", 0, new AbortController()];

  const stop = () => {
    clearTimeout(pause);
    asking.abort();
    fill(list);
    return (asking = new AbortController()).signal;
  };
  const find = async () => {
    const signal = stop();
    try {
      const found = await candidates(run, box.value.trim() || usual, signal);
      const choice = (hit) =>
        button([hit.label, hit.id !== hit.label && [" ", h("code", {}, hit.id)]], () =>
          onPick(hit),
        );
      fill(list, found.length ? found.map(choice) : muted("Nothing is like that."));
    } catch (error) {
      if (!signal.aborted) fill(list, failure(error));
    }
  };
  box.oninput = () => {
    stop();
    pause = setTimeout(find, PAUSE_MS);
  };
  place.addEventListener("keydown", async (event) => {
    const stops = [box, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    event.stopPropagation();
    if (event.key === "Escape") onLeave();
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    }
    if (event.key !== "Enter" || event.target !== box || event.isComposing) return;
    // Nothing is taken that the user has not seen.
    if (stops[1]) stops[1].click();
    else await find();
  });

  return {
    focus: () => box.focus(),
    reset(latest, text) {
      stop();
      [run, usual, box.value] = [latest, text, ""];
    },
  };
}

/** By meaning; and in an ontology, first by id or part of a name. */
async function candidates({ target, found: { settings } }, text, signal) {
  const { one_to_one: _, min_confidence: __, ...wanted } = target;
  const isOntology = typeof target.to === "string" && !settings.collection;
  const [named, { hits }] = await Promise.all([
    isOntology ? post("find_concepts", { text, ontology: target.to, k: MOST / 2 }, signal) : [],
    post("match", { ...wanted, rows: [text], k: MOST }, signal),
  ]);
  return [...new Map([...named, ...hits[0]].map((hit) => [hit.id, hit])).values()].slice(0, MOST);
}
