// A table of the user's, read whole, with a preview in which to tick the columns to compare.

import { upload } from "../api.js";
import { control, valuesOf } from "../controls.js";
import { counted, fill, h, plural, muted } from "../dom.js";
import { columnNames, dropZone, previewTable } from "../files.js";
import { failure, notes } from "../messages.js";

const ROWS_SHOWN = 4;

/**
 * `form` has a `.drop-zone` and a `.read`. `onChange` is given the table, or null:
 * `{ file, options, columns, rows, notes, text }`, where `text` has the places of ticked columns.
 */
export function tableChooser(form, onChange) {
  const place = form.querySelector(".read");
  const showFiles = dropZone(form, form.querySelector(".drop-zone"), ([chosen]) =>
    read(chosen, {}),
  );
  let [declared, file, reading] = [[], null, new AbortController()];

  const optionsOf = (values, open) => {
    const controls = declared.map((one) => control(one, values[one.name]));
    const onchange = () => read(file, valuesOf(form, declared));
    const summary = h("summary", {}, "How the file is read");
    return h("details", { open, onchange }, summary, h("div", { className: "options" }, controls));
  };

  async function read(chosen, options) {
    reading.abort();
    const { signal } = (reading = new AbortController());
    showFiles([(file = chosen)]);
    fill(place, muted("Reading…"));
    onChange(null);
    try {
      const found = await upload("page/files/rows", { file, ...options }, signal);
      // A copy, so that the result is written from what was matched, whatever happens on disk.
      file = new File([await file.arrayBuffer()], file.name);
      const table = { ...found, file, options };
      show(table);
      onChange(table);
    } catch (error) {
      if (!signal.aborted) fill(place, failure(error), optionsOf(options, true));
    }
  }

  function show(table) {
    file = table?.file;
    showFiles(table ? [file] : []);
    if (!table) return fill(place);
    const tick = (name, at) => {
      const box = h("input", { type: "checkbox", checked: table.text.includes(at) });
      box.ariaLabel = `Compare ${name}`;
      box.onchange = () => {
        table.text = box.checked ? [...table.text, at] : table.text.filter((other) => other !== at);
        onChange(table);
      };
      return h("label", { className: "tick" }, box, "compare");
    };
    const shown = Math.min(ROWS_SHOWN, table.rows.length);
    fill(
      place,
      previewTable({ ...table, rows: table.rows.slice(0, shown) }, tick),
      notes([`${counted(shown)} of ${plural(table.rows.length, "row")}.`, ...table.notes]),
      optionsOf(table.options, Object.keys(table.options).length > 0),
    );
  }

  form.onsubmit = (event) => event.preventDefault();
  return { show, declare: (fields) => (declared = fields) };
}

export const namesOf = (table, places) => places.map((at) => columnNames(table.columns)[at]);

/** Some columns of each row, as the service takes rows. */
export function recordsOf(table, names) {
  const all = columnNames(table.columns);
  const places = [...new Set(names)].map((name) => [name, all.indexOf(name)]);
  return table.rows.map((row) => Object.fromEntries(places.map(([name, at]) => [name, row[at]])));
}
