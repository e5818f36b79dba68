// What the store holds, and loading files into it.

import { get, post, upload } from "./api.js";
import {
  address,
  byId,
  card,
  counted,
  fill,
  go,
  h,
  muted,
  notes,
  offer,
  plain,
  table,
} from "./dom.js";

const KINDS = {
  ontology: {
    formats:
      "OBO, OWL, SKOS, a spreadsheet or an outline. You see its report before anything is stored.",
    options: [
      "id",
      "label",
      "child",
      "parent",
      "path",
      "code",
      "levels",
      "relations",
      "language",
      "sheet",
    ],
    counts: ["concepts", "is_a"],
    link: (name) => address("concepts", { ontology: name }),
  },
  collection: {
    formats: "A table of the items to search, each with a text or with concepts.",
    options: ["id", "text", "concept", "frequency", "keep", "sheet", "encoding"],
    ticks: ["append", "numbered"],
    counts: ["items"],
    link: (name) => address("search", { collection: name }),
  },
  corpus: {
    formats: "Text files or a table of texts, from which to learn which words go together.",
    options: ["text", "language", "sheet", "encoding"],
    ticks: ["append"],
    counts: ["snippets", "terms"],
    link: (name) => address("compare", { corpus: name, measure: "cooccurrence" }),
  },
};
const POLL_MS = 250;
const section = byId("datasets");
const form = section.querySelector("form");
const field = (name) => form.elements.namedItem(name);
let latestLoad = null;

field("kind").onchange = showKind;
field("files").onchange = showChosen;
byId("check").onclick = () => load(true);
form.onsubmit = (event) => {
  event.preventDefault();
  load(false);
};
section.ondragover =
  section.ondragleave =
  section.ondrop =
    (event) => {
      event.preventDefault();
      byId("drop-zone").classList.toggle("over", event.type === "dragover");
      if (event.type !== "drop") return;
      field("files").files = event.dataTransfer.files;
      showChosen();
    };
showKind();

export function restore(fields) {
  if (!Object.hasOwn(KINDS, fields.get("kind"))) return;
  field("kind").value = fields.get("kind");
  showKind();
}

export async function show(_, { datasets, ontologies }) {
  offer(field("ontology"), ontologies, field("ontology").value);
  field("ontology").parentElement.hidden = field("ontology").disabled;
  const empty = h(
    "p",
    { className: "empty" },
    "Nothing yet. WordNet loads itself when it is first used.",
  );
  fill(
    byId("stored"),
    datasets.length ? table(["Name", "Kind", "Holds", ""], datasets.map(storedRow)) : empty,
  );
}

function storedRow(info) {
  const { name, kind } = info;
  const counts = KINDS[kind]?.counts.map(
    (count) => `${counted(info[count])} ${plain(count).replace("is a", "is-a edges")}`,
  );
  const drop = async () => {
    if (!confirm(`Drop ${name} for good?`)) return;
    await dropping(false);
  };
  const dropping = async (force) => {
    fill(byId("load"));
    await post("drop", { name, force }).catch((error) => showFailure(error, () => dropping(true)));
    refresh();
  };
  return [
    h("a", { href: KINDS[kind]?.link(name) ?? "#/datasets" }, name),
    kind,
    counts?.join(", "),
    h("button", { className: "quiet", onclick: drop, ariaLabel: `Drop ${name}` }, "Drop"),
  ];
}

function refresh() {
  if (!section.hidden) go("#/datasets", { typing: true });
}

function showKind() {
  const kind = field("kind").value;
  byId("formats").textContent = KINDS[kind].formats;
  byId("check").hidden = kind !== "ontology";
  field("ontology").disabled = field("ontology").parentElement.hidden = kind !== "collection";
  fill(
    byId("options"),
    KINDS[kind].options.map((name) => h("label", {}, name, h("input", { name, size: 12 }))),
    KINDS[kind].ticks?.map((name) =>
      h("label", { className: "tick" }, h("input", { name, type: "checkbox" }), ` ${name}`),
    ),
  );
}

function showChosen() {
  const names = [...field("files").files].map(({ name }) => name);
  if (!names.length) return;
  byId("chosen").textContent = names.join(", ");
  field("name").value = names[0]
    .split(".")[0]
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-/, "")
    .slice(0, 64);
  if (field("kind").value === "ontology") load(true);
}

async function load(isDryRun, force = false) {
  if (!field("files").files.length) return field("files").click();
  const body = new FormData();
  for (const [name, value] of new FormData(form)) {
    const isList = ["levels", "relations", "text", "keep"].includes(name);
    const values = isList ? value.split(",") : [value];
    for (const one of values) if (one && name !== "kind") body.append(name, one);
  }
  if (isDryRun) body.set("dry_run", "true");
  if (force) body.set("force", "true");
  const mine = (latestLoad = body);
  try {
    showProgress({ stage: "Uploading" });
    let job = await upload(`load_${field("kind").value}`, body);
    while (!job.report && !job.error && mine === latestLoad) {
      showProgress(job);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await get(`loads/${job.id}`);
    }
    if (mine !== latestLoad) return;
    if (job.error) return showFailure(job.error, () => load(isDryRun, true));
    showReport(job.report, isDryRun);
    refresh();
  } catch (error) {
    showFailure(error);
  }
}

function showProgress({ stage, done, total }) {
  const progress = h("progress", {
    ariaLabel: "Progress",
    ...(total && { max: total, value: done }),
  });
  fill(byId("load"), card("Load report", muted(stage ?? "Waiting for another load"), progress));
}

function showFailure({ message }, force) {
  const isForcible = force && message.endsWith('"force": true.');
  fill(
    byId("load"),
    h("p", { className: "notice error" }, message),
    isForcible && h("button", { onclick: force }, "Force"),
  );
}

function showReport(report, isDryRun) {
  const { name, kind, used = [], notes: remarks, version, format, ...counts } = report;
  const figures = Object.entries(counts).filter(([, value]) => value !== "");
  const figure = ([label, value]) =>
    h(
      "div",
      {},
      h("dt", {}, plain(label).replace("is a", "is-a edges")),
      h("dd", {}, counted(value)),
    );
  const outcome = isDryRun
    ? "Nothing is stored yet. Press Load to keep it."
    : ["Stored as ", h("a", { href: KINDS[kind].link(name) }, name), "."];
  fill(
    byId("load"),
    card(
      "Load report",
      h("dl", { className: "figures" }, figures.map(figure)),
      h("ul", { className: "notes" }, notes([...used.map((line) => `Used: ${line}`), ...remarks])),
      h("p", {}, outcome),
    ),
  );
}
