// Choosing files, and showing the first rows of a table.

import { fill, h, muted, table } from "./dom.js";

/** Files may be dropped anywhere in `area`. Returns a function that shows which are chosen. */
export function dropZone(area, zone, onChosen) {
  const [input, label] = [zone.querySelector("input"), zone.querySelector("strong")];
  const invitation = label.textContent;
  const choose = (files) => {
    if (files.length) onChosen([...files]);
    input.value = ""; // Or the same file, fixed and chosen again, would be no change.
  };
  input.onchange = (event) => {
    event.stopPropagation();
    choose(input.files);
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    area.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") choose(event.dataTransfer.files);
    });
  }
  return (files) => {
    fill(label, files.map(({ name }) => name).join(", ") || invitation);
    zone.classList.toggle("filled", files.length > 0);
  };
}

/** A column goes by its heading, or by its number where that would not tell it apart. */
export function columnNames(columns = []) {
  const isOwn = (name) => name && columns.indexOf(name) === columns.lastIndexOf(name);
  return columns.map((name, at) => (isOwn(name) ? name : String(at + 1)));
}

/** `under` gives what stands under the heading of a column. */
export function previewTable({ columns, rows }, under) {
  const headings = columnNames(columns).map((name, at) => [h("strong", {}, name), under(name, at)]);
  const cells = rows.map((row) => row.map((cell) => cell || muted("–")));
  return h("div", { className: "preview" }, table("First rows", headings, cells));
}
