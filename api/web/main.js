// Shows the view that the address names.

import { refresh, visit } from "./addresses.js";
import { Unreachable, catalogue } from "./api.js";
import { byId } from "./dom.js";
import { learnFields, showProblem } from "./messages.js";
import * as compare from "./views/compare.js";
import * as concepts from "./views/concepts.js";
import * as datasets from "./views/datasets.js";
import * as duplicates from "./views/duplicates.js";
import * as match from "./views/match.js";
import * as search from "./views/search.js";

const VIEWS = { compare, match, search, duplicates, concepts, datasets };
const DATASET_FIELDS = ["ontology", "corpus", "collection"];
const PATIENCE_MS = 2000;
const RETRY_MS = 1500;
const tabs = [...document.querySelectorAll("nav a")];
let [latest, known] = [null, null];

async function route({ detail: { isVisit } }) {
  const [, path, query = ""] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const name = Object.hasOwn(VIEWS, path) ? path : "compare";
  showTab(name, query);

  latest?.abort();
  const { signal } = (latest = new AbortController());
  const [view, fields, section] = [VIEWS[name], new URLSearchParams(query), byId(name)];
  const slow = setTimeout(() => {
    byId("waiting").hidden = Boolean(byId("login").open || section.querySelector("progress"));
  }, PATIENCE_MS);
  section.ariaBusy = "true";
  try {
    if (isVisit) view.restore?.(fields);
    const offered = await catalogue(signal);
    showProblem(null);
    if (learn(offered)) return;
    await view.show(fields, offered, signal, isVisit);
  } catch (error) {
    if (signal.aborted) return;
    showProblem(error);
    view.clear();
    if (error instanceof Unreachable) setTimeout(() => signal.aborted || refresh(), RETRY_MS);
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) [section.ariaBusy, byId("waiting").hidden] = ["false", true];
  }
}

/** Each tab leads back to where its view was left. */
function showTab(name, query) {
  for (const tab of tabs) {
    const isShown = tab.dataset.view === name;
    tab.ariaCurrent = isShown ? "page" : null;
    byId(tab.dataset.view).hidden = !isShown;
    if (!isShown) continue;
    document.title = `${tab.textContent} · Semkin`;
    tab.hash = `#/${name}${query && `?${query}`}`;
  }
}

/** Take in the catalogue, and forget what was dropped. Says whether this address has changed. */
function learn(offered) {
  learnFields(offered);
  const names = new Set(offered.datasets.map(({ name }) => name));
  const dropped = known?.filter(({ name }) => !names.has(name)).map(({ name }) => name) ?? [];
  known = offered.datasets;
  for (const tab of tabs) {
    const fields = new URLSearchParams(tab.hash.split("?")[1]);
    const named = DATASET_FIELDS.flatMap((field) => fields.getAll(field));
    const isNamed = (name) => named.includes(name) || fields.get("settings")?.includes(`"${name}"`);
    if (!dropped.some(isNamed)) continue;
    const typed = [...fields].filter(([field]) => ["a", "b", "query", "text"].includes(field));
    tab.hash = `#/${tab.dataset.view}?${new URLSearchParams(typed)}`;
    VIEWS[tab.dataset.view].clear();
    if (tab.ariaCurrent) history.replaceState(null, "", tab.hash);
  }
  const shown = tabs.find((tab) => tab.ariaCurrent);
  const hasMoved = dropped.length > 0 && !byId(shown.dataset.view).matches("#datasets, #match");
  if (hasMoved) visit();
  return hasMoved;
}

/** The store may have changed while the page was out of sight. */
async function check() {
  if (!known || byId("login").open) return;
  const now = await catalogue().catch(() => null);
  if (JSON.stringify(now?.datasets) !== JSON.stringify(known)) refresh();
}

addEventListener("route", route);
addEventListener("focus", check);
visit();
