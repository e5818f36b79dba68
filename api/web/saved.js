// What this browser keeps of a match: the work in hand, and the user's decisions for each target.

let opening = null;

function database() {
  const request = indexedDB.open("semkin", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("work");
    request.result.createObjectStore("decisions");
  };
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(unsaved(request.error));
  });
}

const unsaved = (cause) =>
  new Error(`This browser cannot keep your work (${cause?.name}). Download it before you leave.`);

async function change(name, act) {
  const transaction = (await (opening ??= database())).transaction(name, "readwrite");
  const request = act(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(unsaved(transaction.error));
  });
}

export const savedWork = (part) => change("work", (store) => store.get(part));
export const saveWork = (part, value) => change("work", (store) => store.put(value, part));

/** A decision is `{ key, cells, id, label }`. With no `id`, the row has no match. */
export async function decisionsFor(target) {
  const all = IDBKeyRange.bound([target], [target, []]);
  const found = await change("decisions", (store) => store.getAll(all));
  const byKey = new Map(found.map((decision) => [decision.key, decision]));
  return {
    get: (key) => byKey.get(key),
    all: () => [...byKey.values()],
    set(decision) {
      byKey.set(decision.key, decision);
      return change("decisions", (store) => store.put(decision, [target, decision.key]));
    },
    unset(key) {
      byKey.delete(key);
      return change("decisions", (store) => store.delete([target, key]));
    },
    forget() {
      byKey.clear();
      return change("decisions", (store) => store.delete(all));
    },
  };
}
