// Shows the view that the address names. The address holds all of a view's state.

import { catalogue } from "./api.js";
import * as compare from "./compare.js";
import * as concepts from "./concepts.js";
import * as datasets from "./datasets.js";
import { byId } from "./dom.js";
import * as search from "./search.js";

const VIEWS = { compare, concepts, search, datasets };
const PATIENCE_MS = 2000;
let latest = null;

async function route() {
  const [, path, query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const name = Object.hasOwn(VIEWS, path) ? path : "compare";
  for (const link of document.querySelectorAll("nav a")) {
    const view = link.hash.slice(2);
    link.ariaCurrent = view === name ? "page" : null;
    byId(view).hidden = view !== name;
    if (view === name) document.title = `${link.textContent} · Semkin`;
  }

  latest?.abort();
  const { signal } = (latest = new AbortController());
  const [view, fields, section] = [VIEWS[name], new URLSearchParams(query), byId(name)];
  const slow = setTimeout(() => (byId("waiting").hidden = byId("login").open), PATIENCE_MS);
  byId("problem").hidden = true;
  section.ariaBusy = "true";
  try {
    view.restore?.(fields);
    await view.show(fields, await catalogue(signal), signal);
  } catch (error) {
    if (signal.aborted) return;
    Object.assign(byId("problem"), { textContent: error.message, hidden: false });
    view.clear?.();
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) [section.ariaBusy, byId("waiting").hidden] = ["false", true];
  }
}

addEventListener("hashchange", route);
route();
