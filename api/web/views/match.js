// Match a table's rows to an ontology, a collection or another table.

import { refresh } from "../addresses.js";
import { control, rebuild, valuesOf } from "../controls.js";
import { ask, button, byId, fill, h, muted, plural } from "../dom.js";
import { columnNames } from "../files.js";
import { offerFilters, whereIn } from "../filters.js";
import { perform, resultOf } from "../jobs.js";
import { failure, showProblem } from "../messages.js";
import { decisionsFor, saveWork, savedWork } from "../saved.js";
import * as review from "./review.js";
import { namesOf, recordsOf, tableChooser } from "./table.js";

const RIVALS = 5;
const FEW_ROWS = 200;
/** No dataset has a space in its name. */
const OTHER = "another table";
/** The page fills these in itself, but for `write`, which is for rows that are in the store. */
const APART = [
  "rows",
  "to",
  "k",
  "text",
  "to_text",
  "where",
  "examples",
  "explain",
  "wait",
  "write",
];
const PARTS = ["rows", "items", "choice", "job", "run"];
const [form, progress] = [byId("match-target"), byId("match-progress")];

/** `rows` and `items` are tables, `choice` is the form's, and `run` is the latest that ended. */
const work = {};
const choosers = {
  rows: tableChooser(byId("match-rows"), (table) => keep({ rows: table, run: null })),
  items: tableChooser(byId("match-items"), (table) => keep({ items: table })),
};
let [opening, declared, decisions, isRunning] = [null, [], null, false];

form.onchange = ({ target }) => {
  const to = form.to.value;
  const options = target === form.to ? {} : valuesOf(form, declared);
  keep({ choice: { to, options, where: whereIn(form, to) } });
};
form.onsubmit = (event) => {
  event.preventDefault();
  run();
};
byId("match-again").onclick = run;
byId("match-change").onclick = () => {
  showSetup(true).querySelector("input").focus();
  refresh();
};
byId("match-close").onclick = () => {
  for (const chooser of Object.values(choosers)) chooser.show(null);
  keep({ rows: null, items: null, run: null });
};

function keep(parts) {
  Object.assign(work, parts);
  for (const [part, value] of Object.entries(parts)) saveWork(part, value).catch(showProblem);
  clear();
  refresh();
}

function showSetup(isShown) {
  byId("match-setup").hidden = !isShown;
  return byId("match-setup");
}

/** The review needs nothing of the service, so it outlasts an error. */
export function clear() {
  if (!isRunning) fill(progress);
}

export async function show(_, offered, signal) {
  for (const chooser of Object.values(choosers)) chooser.declare(offered.forms.table);
  await (opening ??= reopen());
  const stored = [...offered.ontologies, ...offered.collections];
  const isThere = (to) => [...stored, OTHER].includes(to);
  await showTarget(offered, isThere(work.choice?.to) ? work.choice : { to: "" }, signal);

  const { run: latest, rows } = work;
  const isReviewed = Boolean(rows && latest && isThere(latest.to));
  if (work.job && !isRunning) follow(work.job.asked, () => resultOf(work.job, progress));
  if (isReviewed) await review.show(rows, latest);
  else review.clear();
  if (!isReviewed && !isRunning) showSetup(true);
}

async function reopen() {
  for (const part of PARTS) work[part] = await savedWork(part).catch(showProblem);
  for (const [part, chooser] of Object.entries(choosers)) chooser.show(work[part]);
  showSetup(!work.run && !work.job);
}

async function showTarget(offered, { to, options = {}, where = {} }, signal) {
  const { ontologies, collections } = offered;
  const group = (label, names) =>
    names.length && h("optgroup", { label }, ...names.map((name) => new Option(name)));
  rebuild(form.to, [ontologies, collections], () => [
    h("option", { value: "", hidden: true }, "choose…"),
    group("Ontologies", ontologies),
    group("Collections", collections),
    new Option(OTHER),
  ]);
  form.to.value = to;
  const isCollection = collections.includes(to);
  byId("match-items").hidden = to !== OTHER;
  form.querySelector("details").hidden = !to;
  form.querySelector(".filters").hidden = !isCollection;
  let columns = to === OTHER ? columnNames(work.items?.columns) : [];
  if (isCollection) columns = await offerFilters(form, to, where, signal);

  // What is null here does not apply to this target.
  const among = (choices, more) => (choices.length ? { choices, unset: "none", ...more } : null);
  const particular = {
    to_id: to === OTHER ? { choices: columns, label: "Id of the other table" } : null,
    vote: among(columns),
    under: ontologies.includes(to) ? { type: "array" } : null,
    ontology: among(ontologies, {
      type: "array",
      unset: "default",
      help: "To read the texts with",
    }),
    corpus: among(offered.corpora),
    model: among(offered.models),
  };
  declared = offered.forms.match
    .filter(({ name }) => !APART.includes(name) && particular[name] !== null)
    .map((one) => ({ ...one, ...particular[one.name] }));
  rebuild(form.querySelector(".options"), [to, declared], () =>
    declared.map((one) => control(one, options[one.name])),
  );
  decisions = to && (await decisionsFor(targetKey(to, options)));
  showExamples();
}

/** An id means something only in its own target, and a vote's in its own column. */
function targetKey(to, { vote, to_id: id }) {
  return JSON.stringify([to === OTHER ? [work.items?.file.name, id] : to, vote]);
}

const usable = () => decisions.all().filter(({ cells }) => cells.length === work.rows?.text.length);

function showExamples() {
  const count = decisions ? usable().length : 0;
  const forget = async () => {
    const loss = "They are kept only in this browser, and in any result that you downloaded.";
    if (!(await ask("Forget your decisions for this target?", loss, ["Forget"]))) return;
    await decisions.forget();
    review.clear();
    keep({ run: null });
  };
  const told = muted(`Examples from your reviews: ${plural(count, "decision")}. `);
  fill(
    byId("match-examples"),
    count && [told, button("Forget them", forget, { className: "mention" })],
  );
}

function request() {
  const { rows, items, choice } = work;
  if (!rows) throw new Error("Choose a table to match.");
  if (!rows.text.length) throw new Error("Tick a column of your table to compare.");
  const target = { ...choice.options, to: choice.to, where: choice.where };
  if (choice.to !== OTHER) return target;
  if (!items?.text.length) throw new Error("Choose the other table, and tick a column to compare.");
  const text = namesOf(items, items.text);
  const names = columnNames(items.columns);
  return { ...target, to: recordsOf(items, names), to_text: text };
}

async function run() {
  if (isRunning) return;
  try {
    const target = request();
    const { rows, choice } = work;
    const text = namesOf(rows, rows.text);
    const key = targetKey(choice.to, choice.options);
    const asked = { target, key, to: choice.to, text: [...rows.text] };
    await follow(asked, async () => {
      decisions = await decisionsFor(key);
      const examples = usable().map(({ cells, id }) => ({
        ...Object.fromEntries(text.map((name, at) => [name, cells[at]])),
        match_id: id ?? "",
        confidence: 1,
      }));
      const fields = { ...target, rows: recordsOf(rows, text), text, examples, k: RIVALS };
      const onJob = (job) => saveWork("job", { ...job, asked }).catch(showProblem);
      return perform("match", fields, progress, { isLarge: rows.rows.length > FEW_ROWS, onJob });
    });
  } catch (error) {
    fill(progress, failure(error));
  }
}

/** An earlier result is given up only for a new one. */
async function follow(asked, match) {
  const held = [byId("match-setup"), byId("review")];
  const hold = (is) => held.forEach((part) => (part.inert = isRunning = is));
  hold(true);
  const outcome = await match().catch((error) => error);
  const hasFailed = outcome instanceof Error;
  hold(false);
  keep({ job: null, run: outcome && !hasFailed ? { ...asked, found: outcome } : work.run });
  if (hasFailed) fill(progress, failure(outcome));
  else if (outcome) showSetup(false);
}
