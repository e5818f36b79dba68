// Calls to the service, which ask for its token if it has one.

import { byId } from "./dom.js";

const TOKEN = "semkin-token";
let asking = null;

export const get = (path, signal) => send(path, { signal });
export const upload = (path, body) => send(path, { method: "POST", body });

export function post(path, fields, signal) {
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(fields), signal });
}

/** The measures, and the names of the datasets of each kind. */
export async function catalogue(signal) {
  const [measures, datasets] = await Promise.all([get("measures", signal), get("list", signal)]);
  const named = (kind) => datasets.filter((one) => one.kind === kind).map((one) => one.name);
  // WordNet loads itself when it is first used, so it comes first only if nothing else is there.
  const stored = named("ontology");
  const others = stored.filter((name) => name !== "wordnet");
  const ontologies = stored.includes("wordnet") ? ["wordnet", ...others] : [...others, "wordnet"];
  return {
    measures,
    datasets,
    ontologies,
    corpora: named("corpus"),
    collections: named("collection"),
  };
}

async function send(path, options) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Check that it is running.");
  });
  if (response.status === 401) {
    asking ??= askForToken(Boolean(token)).finally(() => (asking = null));
    await asking;
    return send(path, options);
  }
  const answer = await response.json().catch(() => null);
  options.signal?.throwIfAborted();
  if (response.ok && answer) return answer;
  throw new Error(answer?.error?.message ?? `The server answered with status ${response.status}.`);
}

function askForToken(wasRefused) {
  const dialog = byId("login");
  const field = dialog.querySelector("input");
  byId("refused").hidden = !wasRefused;
  dialog.returnValue = field.value = "";
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      if (!dialog.returnValue)
        return reject(new Error("This server needs its token. Reload to enter it."));
      resolve(sessionStorage.setItem(TOKEN, field.value.trim()));
    };
  });
}
