// Calls to the service, which ask for its token if it has one.

import { byId, h } from "./dom.js";

const TOKEN = "semkin-token";
const KEPT_MS = 60_000;
let asking = null;

export class Unreachable extends Error {
  message = "The server does not answer. Check that it is running.";
}

/** A file was saved again after it was chosen, and a browser then refuses to read it. */
export class ChangedFile extends Error {}

export const get = (path, signal) => json(path, { signal });
export const remove = (path) => json(path, { method: "DELETE" });

export function post(path, fields, signal) {
  const headers = { "Content-Type": "application/json" };
  return json(path, { method: "POST", headers, body: JSON.stringify(fields), signal });
}

export const upload = async (path, fields, signal) => json(path, await asForm(fields, signal));

/** Hands the answer to the user as a file. */
export async function download(path, fields, name) {
  const response = await send(path, await asForm(fields));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** What the service declares, and the names of the datasets of each kind. */
export async function catalogue(signal) {
  const declared = await get("page/catalogue", signal);
  const named = (wanted) =>
    declared.datasets.flatMap(({ kind, name }) => (kind === wanted ? name : []));
  // WordNet loads itself when it is first used, so it comes first only if nothing else is there.
  const stored = named("ontology");
  const others = stored.filter((name) => name !== "wordnet");
  const ontologies = stored.includes("wordnet") ? ["wordnet", ...others] : [...others, "wordnet"];
  return { ...declared, ontologies, corpora: named("corpus"), collections: named("collection") };
}

async function asForm(fields, signal) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) {
      if (value instanceof File) await checkUnchanged(value);
      body.append(name, value);
    }
  }
  return { method: "POST", body, signal };
}

async function checkUnchanged(file) {
  try {
    await file.stream().getReader().read();
  } catch {
    throw new ChangedFile(`${file.name} has changed since you chose it. Choose it again.`);
  }
}

async function json(path, options) {
  const answer = await (await send(path, options)).json();
  options.signal?.throwIfAborted();
  return answer;
}

async function send(path, options) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    options.signal?.throwIfAborted();
    throw new Unreachable();
  });
  if (response.ok) return response;
  if (response.status === 401) {
    asking ??= askForToken(Boolean(token)).finally(() => (asking = null));
    await asking;
    return send(path, options);
  }
  const answer = await response.json().catch(() => null);
  const message = answer?.error?.message ?? `The server answered with status ${response.status}.`;
  const isPassing = [502, 503, 504].includes(response.status);
  throw isPassing ? Object.assign(new Unreachable(), { message }) : new Error(message);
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
