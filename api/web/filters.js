// Conditions on a collection's columns, which make a request's `where`.

import { post } from "./api.js";
import { rebuild, select } from "./controls.js";
import { button, h } from "./dom.js";

const SIGNS = { "=": "is", "!=": "is not", ">=": "≥", "<=": "≤", ">": ">", "<": "<" };
let made = 0;

/** Returns the collection's own columns. */
export async function offerFilters(form, collection, where, signal) {
  const columns = new Map(await post("page/columns", { collection }, signal));
  const own = [...columns.keys()];
  columns.set("id", columns.get("id") ?? []);
  const place = form.querySelector(".filters");
  const add = button("Add a filter", () => {
    const row = filterRow(columns, [], add);
    add.before(row);
    row.querySelector("select").focus();
  });
  add.className = "more";
  rebuild(place, [collection, [...columns]], () => {
    place.dataset.collection = collection;
    return [conditionsIn(where).map((condition) => filterRow(columns, condition, add)), add];
  });
  return own;
}

/** One collection's columns are not another's. */
export function whereIn(form, collection) {
  const data = new FormData(form);
  const where = new Map();
  if (form.querySelector(".filters").dataset.collection !== collection) return {};
  const [signs, values] = [data.getAll("sign"), data.getAll("cell")];
  data.getAll("column").forEach((column, at) => {
    const [sign, value, tests] = [signs[at], values[at].trim(), where.get(column) ?? {}];
    const wanted = ["=", "!="].includes(sign) ? [...(tests[sign] ?? []), value] : value;
    if (value) where.set(column, { ...tests, [sign]: wanted });
  });
  return Object.fromEntries(where);
}

function conditionsIn(where) {
  return Object.entries(where).flatMap(([column, given]) =>
    Object.entries(given?.constructor === Object ? given : { "=": given }).flatMap(
      ([sign, wanted]) => [wanted].flat().map((value) => [column, sign, value]),
    ),
  );
}

function filterRow(columns, [column, sign, value = ""], add) {
  const names = [...columns.keys()].map((name) => [name, name]);
  const chosen = Object.assign(select("column", names, column), { ariaLabel: "Column" });
  const signs = Object.assign(select("sign", SIGNS, sign), { ariaLabel: "Comparison" });
  const cell = h("input", { name: "cell", value, ariaLabel: "Value", autocomplete: "off" });
  const values = h("datalist", { id: `values-${(made += 1)}` });
  cell.setAttribute("list", values.id);
  chosen.onchange = () =>
    values.replaceChildren(...(columns.get(chosen.value) ?? []).map((text) => new Option(text)));
  chosen.onchange();
  const remove = () => {
    row.remove();
    add.focus();
    add.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const cross = button("×", remove, { className: "quiet", ariaLabel: "Remove this filter" });
  const row = h("div", { className: "filter" }, chosen, signs, cell, values, cross);
  return row;
}
