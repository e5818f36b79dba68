// What the store holds.

import { refresh } from "../addresses.js";
import { post } from "../api.js";
import { ask, button, byId, fill, h, muted } from "../dom.js";
import { harmIn, showProblem } from "../messages.js";
import { KINDS, holdings } from "./kinds.js";
import * as loading from "./loading.js";

const place = byId("stored");

export const { restore } = loading;

export function clear() {
  fill(place);
  loading.clear();
}

export function show(_, offered) {
  loading.show(offered);
  const none = "Nothing yet. WordNet loads itself when it is first used.";
  const rows = offered.datasets.map(storedRow);
  fill(place, rows.length ? rows : h("li", { className: "empty" }, none));
}

function storedRow(info) {
  const { name, kind, ontology } = info;
  const link = h("a", { href: KINDS[kind]?.link(name) ?? "#/datasets" }, name);
  const about = [kind, holdings(info), kind === "collection" && `under ${ontology}`];
  const quiet = { className: "quiet", ariaLabel: `Drop ${name}` };
  const dropping = button("Drop", () => drop(info).catch(showProblem), quiet);
  return h("li", {}, link, muted(about.filter(Boolean).join(" · ")), dropping);
}

async function drop(info) {
  const { name, kind } = info;
  const loss = `This ${kind} is then gone for good, with its ${holdings(info) || "contents"}.`;
  if (!(await ask(`Drop ${name}?`, loss, ["Drop"]))) return;
  try {
    await post("drop", { name });
  } catch (error) {
    if (!harmIn(error)) throw error;
    if (!(await ask(`Drop ${name} all the same?`, harmIn(error), ["Force"]))) return;
    await post("drop", { name, force: true });
  }
  loading.clear();
  byId("stored-title").focus();
  refresh();
}
