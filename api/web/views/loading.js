// Loading files: a preview, the load's own options, and its progress and report.

import { refresh } from "../addresses.js";
import { ChangedFile, catalogue, upload } from "../api.js";
import { control, valuesOf } from "../controls.js";
import { ask, byId, card, counted, fill, h } from "../dom.js";
import { columnNames, dropZone, previewTable } from "../files.js";
import { ended, showProgress } from "../jobs.js";
import { failure, harmIn, notes } from "../messages.js";
import { KINDS, countName, holdings } from "./kinds.js";

/** These have a place of their own: a button, a question, or a control in the form's first row. */
const APART = ["files", "name", "replace", "dry_run", "wait"];
const RUNNING = "semkin-load";
const section = byId("datasets");
const form = section.querySelector("form");
const [kindField, nameField] = ["kind", "name"].map((name) => form.elements.namedItem(name));
const showFiles = dropZone(section, byId("drop-zone"), choose);
const outcome = byId("load");

let [offered, files, columns, shape] = [null, [], [], null];
let looking = new AbortController();
let [isLoading, isOutcomeSeen, stored] = [false, true, null];

byId("check").onclick = () => withFiles(check);
form.onsubmit = (event) => {
  event.preventDefault();
  withFiles(load);
};
form.onchange = ({ target }) => {
  if (!offered || target === nameField) return;
  if (target === kindField) showOptions({});
  if (files.length) look(target === kindField);
};
nameField.oninput = showNameInUse;

export function restore(fields) {
  if (Object.hasOwn(KINDS, fields.get("kind")) && !files.length)
    kindField.value = fields.get("kind");
  if (isOutcomeSeen && !files.length) clear();
  isOutcomeSeen = true;
}

export function clear() {
  if (!isLoading) fill(outcome);
}

export function show(latest) {
  const isFirst = !offered;
  offered = latest;
  showOptions(options());
  showNameInUse();
  if (stored && !offered.datasets.some(({ version }) => version === stored.version)) clear();
  const running = isFirst && JSON.parse(sessionStorage.getItem(RUNNING));
  if (running) exclusively(() => finish(running));
}

function declarations() {
  const own = offered.forms[kindField.value] ?? [];
  const under = { choices: offered.ontologies, unset: "default", label: "Ontology" };
  return own
    .filter(({ name }) => !APART.includes(name))
    .map((one) => (one.name === "ontology" ? { ...one, ...under } : one));
}

const options = () => valuesOf(form, declarations());
const inUse = () => offered?.datasets.find(({ name }) => name === nameField.value.toLowerCase());

function showOptions(values) {
  const kind = kindField.value;
  fill(byId("purpose"), KINDS[kind]?.purpose);
  byId("check").hidden = kind !== "ontology";
  byId("options").closest("details").hidden = !kind;
  const wanted = JSON.stringify([kind, columns, offered.ontologies]);
  if (shape === wanted) return;
  shape = wanted;
  const focused = byId("options").contains(document.activeElement) && document.activeElement.name;
  const declared = declarations().sort((a, b) => b.is_column - a.is_column);
  fill(byId("options"), ...declared.map((one) => control(one, values[one.name], columns)));
  if (focused) byId("options").querySelector(`[name=${focused}]:not([type=hidden])`)?.focus();
}

function showNameInUse() {
  const used = inUse();
  fill(
    byId("in-use"),
    used && `The ${used.kind} ${used.name} has this name. You will be asked first.`,
  );
}

/** Nothing that was said of one file holds for another. */
function reset() {
  looking.abort();
  [files, columns, shape] = [[], [], null];
  kindField.value = nameField.value = "";
  fill(byId("preview"));
  showFiles(files);
  showOptions({});
  showNameInUse();
}

function choose(chosen) {
  if (isLoading || !offered) return;
  const names = (some) => JSON.stringify(some.map(({ name }) => name));
  if (files.length && names(files) !== names(chosen)) reset();
  showFiles((files = chosen));
  const stem = files[0].name.split(".")[0].toLowerCase();
  nameField.value ||= stem
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 64);
  showNameInUse();
  look(true);
}

function lookAgain() {
  looking.abort();
  return (looking = new AbortController()).signal;
}

/** Preview the first file. An ontology that is new to the form is also checked whole. */
async function look(isNew) {
  const signal = lookAgain();
  clear();
  try {
    const seen = await preview(signal);
    if (isNew && seen.kind === "ontology" && !seen.problem) await check();
  } catch (error) {
    if (!signal.aborted) fill(byId("preview"), failure(error));
  }
}

async function preview(signal) {
  const given = JSON.stringify({ ...options(), name: inUse()?.name });
  const asked = { file: files[0], kind: kindField.value || null, options: given };
  const seen = await upload("page/files/preview", asked, signal);
  const values = options();
  kindField.value = seen.kind;
  if (seen.columns) columns = columnNames(seen.columns);
  showOptions(values);
  if (seen.problem) byId("options").closest("details").open = true;
  const role = (_, at) =>
    !seen.problem &&
    h("span", { className: seen.roles[at] ? "role" : "role unused" }, seen.roles[at] ?? "not used");
  fill(
    byId("preview"),
    seen.columns && [previewTable(seen, role), notes(seen.guesses)],
    seen.problem && failure({ message: seen.problem }),
  );
  return seen;
}

function withFiles(action) {
  if (isLoading) return;
  if (files.length) action();
  else form.querySelector("[type=file]").click();
}

function send(more, signal) {
  const fields = { files, name: nameField.value || null, ...options(), ...more };
  showProgress(outcome, "Uploading");
  return upload(`load_${kindField.value}`, fields, signal);
}

async function check() {
  const signal = lookAgain();
  try {
    const job = await send({ dry_run: true }, signal);
    const done = await ended(job, outcome, signal);
    if (!done) return clear();
    showReport(done.report, "Nothing is stored yet. Press Load to keep it.");
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

async function exclusively(action) {
  const hadFocus = form.contains(document.activeElement);
  isLoading = form.inert = true;
  try {
    await action();
  } catch (error) {
    showFailure(error);
  } finally {
    sessionStorage.removeItem(RUNNING);
    isLoading = form.inert = false;
    isOutcomeSeen = !section.hidden;
    if (hadFocus && !section.hidden) outcome.focus({ preventScroll: true });
    refresh();
  }
}

async function load() {
  if (!form.reportValidity()) return;
  const signal = lookAgain();
  clear();
  await exclusively(async () => {
    if (!kindField.value) await preview(signal);
    offered = await catalogue();
    const mode = await modeFor(inUse(), options());
    if (!mode) return;
    try {
      await finish(await send(mode));
    } catch (error) {
      if (!harmIn(error)) throw error;
      fill(outcome);
      if (!(await ask(`Change ${nameField.value} all the same?`, harmIn(error), ["Force"]))) return;
      await finish(await send({ ...mode, force: true }));
    }
  });
}

/** What to do with a dataset that has the name. Null means to do nothing. */
async function modeFor(used, { append }) {
  if (!used || append) return {};
  if (Object.hasOwn(KINDS, used.kind) && used.kind !== kindField.value)
    throw new Error(`The ${used.kind} ${used.name} has this name. Choose another, or drop it.`);
  const loss = `Replacing it loses its ${holdings(used) || "contents"} for good.`;
  const answer = await ask(`${used.name} is already loaded`, loss, ["Add to it", "Replace it"]);
  return { "Add to it": { append: true }, "Replace it": { replace: true } }[answer] ?? null;
}

async function finish(job) {
  sessionStorage.setItem(RUNNING, JSON.stringify(job));
  const { report } = (await ended(job, outcome)) ?? {};
  if (!report) return fill(outcome);
  reset();
  const link = h("a", { href: KINDS[report.kind].link(report.name) }, report.name);
  showReport(report, ["Stored as ", link, "."]);
}

function showFailure(error) {
  stored = null;
  fill(outcome, failure(error));
  if (error instanceof ChangedFile) fill(byId("preview"));
}

function showReport(report, verdict) {
  const { name, kind, used = [], notes: remarks, version, format, ...counts } = report;
  stored = version && report;
  const figure = ([key, value]) =>
    value !== "" && h("div", {}, h("dt", {}, countName(key)), h("dd", {}, counted(value)));
  const figures = h("dl", { className: "figures" }, Object.entries(counts).map(figure));
  const lines = notes([...used.map((line) => `Used: ${line}`), ...remarks]);
  fill(outcome, card("Load report", figures, lines, h("p", { role: "status" }, verdict)));
}
