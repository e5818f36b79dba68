// Form controls, made from what the service declares of a field or a measure's setting.

import { visits } from "./addresses.js";
import { button, fill, h, titled } from "./dom.js";

let made = 0;

/** Offer some names, and any chosen one that is not among them. No choice needs no control. */
export function offer(select, names, chosen) {
  const all = [...new Set(chosen ? [...names, chosen] : names)];
  fill(select, ...all.map((name) => new Option(name || "none", name)));
  select.value = chosen || all[0];
  select.parentElement.hidden = !all.some(Boolean);
  return select.value;
}

/** Controls that are in use stay, unless the `key` that shapes them changes, or a visit begins. */
export function rebuild(place, key, build) {
  const stamp = JSON.stringify([key, visits]);
  if (place.dataset.stamp !== stamp) fill(place, build()).dataset.stamp = stamp;
}

const typeOf = (declared) => declared.type ?? typeof declared.default;

/** An empty control leaves the choice to the service. `columns` are those of the user's table. */
export function control(declared, value, columns = []) {
  const { name, help, default: usual, is_column: isColumn, label = titled(name) } = declared;
  const choices = isColumn ? columns : (declared.choices ?? []);
  const type = typeOf(declared);
  const input = (properties) => h("input", { name, value: value ?? "", ...properties });
  let field;
  if (type === "boolean" && usual === false) {
    field = h("input", { name, type: "checkbox", value: "true", checked: Boolean(value) });
  } else if (type === "boolean") {
    const unset = usual ? "default: yes" : "automatic";
    field = select(name, { "": unset, true: "yes", false: "no" }, value);
  } else if (type === "array" && choices.length) {
    field = several(name, choices, value ?? [], declared.unset ?? "automatic");
  } else if (choices.length) {
    const unset = declared.unset ?? (usual ? "default" : "automatic");
    field = select(name, [["", unset], ...choices.map((choice) => [choice, choice])], value);
  } else if (["number", "integer"].includes(type)) {
    field = input({ type: "number", step: "any", placeholder: usual ?? "" });
  } else {
    field = input({ placeholder: type === "array" ? "a, b" : (usual ?? ""), autocomplete: "off" });
  }
  const id = `control-${(made += 1)}`;
  const focused = field.querySelector("select") ?? field;
  Object.assign(focused, { id }).setAttribute("aria-describedby", `${id}-help`);
  const parts = [h("label", { htmlFor: id }, label), field, h("small", { id: `${id}-help` }, help)];
  return h("div", { className: "control" }, parts);
}

export function select(name, options, value) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  const given = String(value ?? "");
  if (given && !pairs.some(([own]) => own === given)) pairs.push([given, given]);
  const choices = pairs.map(([own, label]) => new Option(label, own, false, own === given));
  return h("select", { name }, choices);
}

/** Any number of choices, in the order in which they were picked. */
function several(name, choices, chosen, unset) {
  const picker = select(name, [["", unset], ...choices.map((choice) => [choice, choice])]);
  const picks = h("span", { className: "chips" });
  const show = (values) => {
    const chip = (value) => {
      const remove = () => {
        show(values.filter((other) => other !== value));
        picker.focus();
        picker.dispatchEvent(new Event("change", { bubbles: true }));
      };
      const chosen = h("input", { type: "hidden", name, value });
      return [chosen, button(`${value} ×`, remove, { ariaLabel: `Remove ${value}` })];
    };
    fill(picks, values.map(chip));
    picker.options[0].text = values.length ? "add…" : unset;
    picker.onchange = () => {
      if (picker.value) show([...new Set([...values, picker.value])]);
      picker.value = "";
    };
  };
  show(chosen);
  return h("span", { className: "several" }, picks, picker);
}

/** What was given for some declared fields, each as its own type. */
export function valuesOf(form, declarations) {
  const data = new FormData(form);
  const entries = declarations.flatMap((declared) => {
    const { name } = declared;
    const given = data.getAll(name).filter((text) => text.trim());
    if (!given.length) return [];
    const isTyped = form.elements.namedItem(name).type === "text";
    const parse = {
      array: () => (isTyped ? given[0].split(",").map((one) => one.trim()) : given),
      boolean: () => given[0] === "true",
      number: () => Number(given[0]),
      integer: () => Number(given[0]),
    }[typeOf(declared)];
    return [[name, parse ? parse() : given[0]]];
  });
  return Object.fromEntries(entries);
}
