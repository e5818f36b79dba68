// The review of a match: the least sure rows first, each with its rivals and their reasons.

import { download } from "../api.js";
import { bar, button, byId, counted, fill, h, muted, plural } from "../dom.js";
import { columnNames } from "../files.js";
import { listbox } from "../listbox.js";
import { notes, showProblem } from "../messages.js";
import { decisionsFor } from "../saved.js";
import { finder } from "./finder.js";

const PAGE = 10;
const MOST_FACTS = 8;
const [section, queue] = [byId("review"), byId("queue")];
const showQueue = listbox(queue, queueRow, move);
const other = finder(byId("other"), decide, () => queue.focus());

/** `order` has the rows' numbers, and `keys` what each row's decision is kept under. */
let [table, run, decisions, keys, order, place] = [null, null, null, [], [], 0];
/** What each decision took the place of, the latest last. */
let undoing = [];

const hitsOf = (row) => run.found.hits[row];
const cellsOf = (row) => run.text.map((column) => table.rows[row][column]);
const decisionOf = (row) => decisions.get(keys[row]);
const isOpen = (row) => !decisionOf(row) && cellsOf(row).some(Boolean);
const percent = (share) => `${Math.floor(100 * share)}%`;

const KEYS = {
  ArrowDown: () => move(place + 1),
  ArrowUp: () => move(place - 1),
  PageDown: () => move(place + PAGE),
  PageUp: () => move(place - PAGE),
  Home: () => move(0),
  End: () => move(order.length - 1),
  Enter: () => decide(decisionOf(order[place]) ?? hitsOf(order[place])[0] ?? {}),
  0: () => decide({}),
  "/": () => other.focus(),
  u: undo,
};

byId("reviewing").onkeydown = (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const isOwn = target.matches("input") || (key === "Enter" && target.matches("button"));
  if (isOwn || ctrlKey || metaKey || altKey) return;
  const hit = /^[1-9]$/.test(key) && hitsOf(order[place])[key - 1];
  const action = hit ? () => decide(hit) : KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
};
byId("undo").onclick = undo;
byId("download").onclick = () => save().catch(showProblem);

export function clear() {
  run = null;
  section.hidden = true;
}

export async function show(rows, latest) {
  if (run === latest) return;
  decisions = await decisionsFor(latest.key);
  [table, run, undoing] = [rows, latest, []];
  // Rows with the same text share a decision, unless no two may have the same match.
  const seen = new Map();
  keys = table.rows.map((_, row) => {
    const key = JSON.stringify(cellsOf(row));
    const repeats = run.target.one_to_one ? (seen.get(key) ?? 0) : 0;
    seen.set(key, repeats + 1);
    return key + repeats;
  });
  const sureness = keys.map(
    (_, row) => hitsOf(row)[0]?.confidence ?? (cellsOf(row).some(Boolean) ? 0 : 2),
  );
  order = [...keys.keys()].sort((a, b) => sureness[a] - sureness[b]);

  const { rows: count, ...summary } = run.found.summary;
  const figure = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, counted(value)));
  fill(byId("review-title"), `${plural(count, "row")} of ${table.file.name}, matched to ${run.to}`);
  fill(
    byId("summary"),
    Object.entries(summary)
      .filter(([name, n]) => n || name !== "broader")
      .map(figure),
  );
  fill(byId("review-notes"), notes(run.found.notes));
  const ending = table.file.name.match(/\.\w+$/)?.[0].toLowerCase();
  if ([...byId("format").options].some(({ value }) => value === ending))
    byId("format").value = ending;
  section.hidden = false;
  move(Math.max(0, order.findIndex(isOpen)));
}

function move(to) {
  place = Math.max(0, Math.min(order.length - 1, to));
  const checked = keys.reduce((sum, key) => sum + Boolean(decisions.get(key)), 0);
  fill(byId("checked"), `${counted(checked)} of ${counted(order.length)} checked`);
  byId("undo").disabled = !undoing.length;
  showQueue(order.length, place);
  showRow(order[place]);
  queue.focus({ preventScroll: true });
}

/** With no `id`, the row has no match. */
function decide({ id, label }) {
  const row = order[place];
  if (!cellsOf(row).some(Boolean)) return move(place + 1);
  undoing.push({ place, before: decisionOf(row) });
  decisions.set({ key: keys[row], cells: cellsOf(row), id, label }).catch(showProblem);
  const next = order.findIndex((one, at) => at > place && isOpen(one));
  move(next < 0 ? place : next);
}

function undo() {
  if (!undoing.length) return;
  const { place: then, before } = undoing.pop();
  (before ? decisions.set(before) : decisions.unset(keys[order[then]])).catch(showProblem);
  move(then);
}

function queueRow(at) {
  if (!run) return [];
  const row = order[at];
  const [decision, [best]] = [decisionOf(row), hitsOf(row)];
  return [
    h("span", {}, cellsOf(row).filter(Boolean).join(" · ") || muted("no text")),
    decision
      ? h("span", { className: "done" }, "✓ checked")
      : muted(best && percent(best.confidence)),
    muted((decision ?? best)?.label ?? "no match"),
  ];
}

function showRow(row) {
  const [decision, hits] = [decisionOf(row), hitsOf(row)];
  const facts = columnNames(table.columns)
    .map((name, at) => !run.text.includes(at) && table.rows[row][at] && [name, table.rows[row][at]])
    .filter(Boolean)
    .slice(0, MOST_FACTS);
  const choice = (key, hit, ...content) => {
    const ariaPressed = Boolean(decision) && decision.id === hit.id;
    return button([h("kbd", {}, key), content], () => decide(hit), { ariaPressed });
  };
  const named = ({ id, label }, why) =>
    h("span", {}, h("strong", {}, label), id !== label && [" ", h("code", {}, id)], muted(why));
  const sure = ({ confidence }) => h("span", {}, percent(confidence), bar(confidence));
  const isOwn = decision?.id && !hits.some(({ id }) => id === decision.id);
  fill(byId("row-text"), cellsOf(row).filter(Boolean).join("\n") || "This row has no text");
  fill(
    byId("row-facts"),
    muted(`Row ${counted(row + 1)}`),
    facts.map(([name, cell]) => h("span", {}, muted(`${name}: `), cell)),
  );
  fill(
    byId("rivals"),
    isOwn && choice("↵", decision, named(decision, "your own choice")),
    hits.map((hit, at) => choice(`${at + 1}`, hit, named(hit, hit.why), sure(hit))),
    choice(
      "0",
      {},
      h("span", {}, h("strong", {}, "No match"), !hits.length && muted(run.found.why[row])),
    ),
  );
  other.reset(run, cellsOf(row).join(" "));
}

/** A checked row has confidence 1, so the file also serves as examples on the command line. */
function addedCells(row) {
  const [decision, hits] = [decisionOf(row), hitsOf(row)];
  if (decision) {
    const score = hits.find(({ id }) => id === decision.id)?.score;
    return [decision.id, decision.label, score, 1, "checked in review"];
  }
  const { id, label, score, confidence } = hits[0] ?? {};
  return [id, label, score, confidence, run.found.why[row]];
}

async function save() {
  const format = byId("format").value;
  const cells = new File([JSON.stringify(keys.map((_, row) => addedCells(row)))], "cells.json");
  const name = `${table.file.name.split(".")[0]}-matched${format}`;
  await download("page/files/matched", { file: table.file, ...table.options, cells, format }, name);
}
