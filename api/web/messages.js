// The service's messages name fields and routes. The page names its own controls and views.

import { button, byId, fill, h, titled } from "./dom.js";

const MENTION =
  /((?:GET|POST) \/v1\/(?:list|drop|load_\w+)(?: with "\w+": "[^"]*")?|"\w+"(?:: (?:true|false|"[^"]*"))?)/;
let declared = new Set();

export function learnFields({ forms, measures }) {
  const fields = [...Object.values(forms), ...measures.map(({ settings }) => settings)].flat();
  declared = new Set(fields.map(({ name }) => name));
}

/** Each field that a message mentions becomes a way to its control. */
export function worded(message) {
  return message.split(MENTION).map((part, index) => {
    if (index % 2 === 0) return part;
    if (!part.startsWith('"')) return h("a", { href: "#/datasets" }, "Datasets");
    const [, name, value] = part.match(/^"(\w+)"(?:: "?(.*?)"?)?$/);
    if (!declared.has(name)) return part;
    const setting = { true: "yes", false: "no" }[value] ?? value;
    const label = titled(name) + (setting ? `: ${setting}` : "");
    return button(label, () => reveal(name), { className: "mention" });
  });
}

function reveal(name) {
  const named = document.querySelectorAll(`section:not([hidden]) [name=${name}]`);
  const control = [...named].findLast((one) => one.type !== "hidden");
  control?.closest("details")?.setAttribute("open", "");
  control?.focus();
}

export function notes(lines) {
  return h("ul", { className: "notes" }, ...lines.map((line) => h("li", {}, worded(line))));
}

export const unknownNote = (words) => (words.length ? [`Unknown words: ${words.join(", ")}`] : []);

export function failure({ message }) {
  return h("p", { className: "notice error", role: "alert" }, worded(message));
}

/** Above the view, until the next thing is asked. With no error, it is cleared. */
export function showProblem(error) {
  fill(byId("problem"), error && worded(error.message)).hidden = !error;
}

/** What a refusal says would be harmed, if `force` would get past it. */
export function harmIn({ message }) {
  return message.includes('"force": true') && message.replace(/[^.]*"force": true.*/, "");
}
