// Two texts, their score, and the reasons for it.

import { address, asInput, conceptLink, follow } from "../addresses.js";
import { drawAlignment } from "../alignment.js";
import { post } from "../api.js";
import { offer } from "../controls.js";
import { bar, byId, card, fill, h, muted, table, titled } from "../dom.js";
import { drawGraph } from "../graph.js";
import { notes, unknownNote } from "../messages.js";
import {
  datasetField,
  offerOntologies,
  offerScoring,
  ontologiesIn,
  scoringFields,
} from "../scoring.js";
import { judged, said } from "../words.js";

const EXAMPLES = {
  sentences: {
    a: "A boy is feeding a puppy in the garden.",
    b: "The child gives food to his dog in the yard.",
  },
  words: { a: "violin", b: "trumpet" },
  denial: { a: "The patient has a fever and a cough.", b: "A dry cough, but no fever." },
  sets: { a: '["lion.n.01", "eagle.n.01"]', b: '["tiger.n.02", "hawk.n.01"]' },
};
/** The rule of thumb in docs/blend.md. Other measures have other scales. */
const BLEND_BANDS = [
  [0.75, "Much the same"],
  [0.3, "Related"],
  [0, "Not alike"],
];
const MOST_ROWS = 12;
const MOST_ROUTES = 6;
const form = byId("compare").querySelector("form");

follow(form, (data) => {
  const [a, b, corpus] = ["a", "b", "corpus"].map((name) => data.get(name));
  return address("compare", { a, b, ontology: ontologiesIn(data), corpus, ...scoringFields(form) });
});
form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});
fill(
  byId("examples"),
  muted("Try"),
  Object.entries(EXAMPLES).map(([name, pair]) =>
    h("a", { href: address("compare", { ...pair, ontology: "wordnet" }) }, name),
  ),
);

export function restore(fields) {
  for (const side of ["a", "b"]) form[side].value = fields.get(side) ?? "";
}

export function clear() {
  byId("comparison").hidden = true;
}

export async function show(fields, offered, signal) {
  const corpus = offer(form.corpus, ["", ...offered.corpora], fields.get("corpus"));
  const usable = offered.measures.filter(({ needs }) => needs === "ontology" || corpus);
  const counted = datasetField(
    "collection",
    "Its items say which words are rare",
    offered.collections,
  );
  const { measure, settings } = offerScoring(form, fields, usable, offered.models, counted);
  const ontology = offerOntologies(form, fields, offered.ontologies);
  if (!fields.size && ontology[0] === "wordnet" && !form.a.value && !form.b.value) {
    fields = new URLSearchParams(EXAMPLES.sentences);
    history.replaceState(null, "", address("compare", EXAMPLES.sentences));
    restore(fields);
  }
  if (!fields.get("a")?.trim() || !fields.get("b")?.trim()) return clear();

  const [a, b] = ["a", "b"].map((side) => asInput(fields.get(side)));
  const pair = { a, b, ontology, corpus: corpus || null };
  const result = await post("compare", { ...pair, measure, settings, explain: true }, signal);
  const matches = judged(result).slice(0, MOST_ROWS);
  const routes = matches
    .filter(({ good }) => good.length)
    .map(routeOf)
    .filter((route) => route.length)
    .slice(0, MOST_ROUTES);
  const graph = routes.length && (await post("subgraph", { routes, ontology }, signal));

  byId("comparison").hidden = false;
  showScore(result, offered.measures);
  showGraph(graph, routes, result);
  showReasons(result, matches, drawAlignment(byId("alignment"), a, b, result, matches));
  const linkTo = (name) =>
    address("compare", { a: fields.get("a"), b: fields.get("b"), measure: name, ontology, corpus });
  await showMeasures(usable, pair, result, linkTo, signal);
}

function showScore({ score, measure, settings, unknown, notes: remarks }, measures) {
  const declared = measures.find(({ name }) => name === measure);
  const changed = declared.settings.filter((one) => settings[one.name] !== one.default);
  const sources = ["ontology", "corpus", "collection", "model"].flatMap(
    (key) => settings[key] ?? [],
  );
  const hasBands = measure === "blend" && !changed.some(({ name }) => name === "combine");
  byId("score").value = score.toFixed(2);
  fill(byId("in-words"), hasBands && BLEND_BANDS.find(([least]) => score >= least)[1]);
  fill(byId("gauge"), declared.range[1] && bar(score));
  fill(
    byId("settings"),
    `${measure} on ${sources.join(" + ")}`,
    changed.map(({ name }) => `, ${name} ${settings[name]}`),
  );
  fill(byId("notes"), notes([...remarks, ...unknownNote(unknown)]));
}

/** A match's concepts from left to right. A measure may name only the one where they meet. */
function routeOf({ left, right, via }) {
  if (!via.length) return [];
  const route = via.map(({ id }) => id);
  const end = (word) => {
    const senses = word?.concepts.map(({ id }) => id) ?? [];
    return senses.some((id) => route.includes(id)) ? [] : senses.slice(0, 1);
  };
  return [...end(left), ...route, ...end(right)];
}

function showGraph(graph, routes, { matches, settings, browser_link: link }) {
  byId("joining").hidden = !graph;
  Object.assign(byId("browser-link"), { href: link ?? "", hidden: !link });
  if (!graph) return;
  const meant = (side) =>
    new Set(
      matches.map((match) => {
        const route = routeOf(match);
        if (side === "right") route.reverse();
        return route.find((id) => match[side]?.concepts.some((concept) => concept.id === id));
      }),
    );
  const [first, second] = [meant("left"), meant("right")];
  const classOf = (id) => ["", "a", "b", "both"][first.has(id) + 2 * second.has(id)];
  drawGraph(byId("graph"), graph, settings.ontology, classOf);
}

function showReasons({ matches, evidence, settings }, shown, pick) {
  const word = (match, side, colour) =>
    match[side] && h("span", { className: match.good.length ? colour : "" }, said(match[side]));
  const rows = shown.map((match) => [
    h("span", { className: "share" }, match.share.toFixed(3), bar(match.share / shown[0].share)),
    [
      word(match, "left", "a"),
      match.left && match.right && muted(" ↔ "),
      word(match, "right", "b"),
    ],
    [match.relation, match.left && match.right && !match.good.length && muted(", weakly")],
    match.via.map((one, index) => [index && muted(" › "), conceptLink(one, settings.ontology)]),
  ]);
  const rest = matches.slice(shown.length);
  const restShare = rest.reduce((sum, { share }) => sum + share, 0);
  if (rest.length) rows.push([restShare.toFixed(3), muted(`${rest.length} smaller`), "", ""]);
  const reasons = table("Reasons", ["Share", "Words", "How", "Through"], rows);
  shown.forEach((match, index) => {
    const row = reasons.querySelector("tbody").rows[index];
    for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => pick(match));
    for (const event of ["pointerleave", "focusout"]) row.addEventListener(event, () => pick(null));
  });
  const tables = Object.entries(evidence).filter(([, records]) => records.length);
  fill(
    byId("reasons"),
    rows.length && card("What carries the score", reasons),
    tables.map(evidenceCard),
  );
}

function evidenceCard([title, records]) {
  const cell = (value) =>
    typeof value === "number" && value % 1 ? value.toFixed(3) : String(value);
  const rows = records.slice(0, MOST_ROWS).map((record) => Object.values(record).map(cell));
  return card(titled(title), table(titled(title), Object.keys(records[0]).map(titled), rows));
}

/** One at a time, as each measure's first use derives its tables. */
async function showMeasures(measures, pair, result, linkTo, signal) {
  const rows = measures.map(({ name, summary }) => {
    const ariaCurrent = name === result.measure ? "true" : null;
    return h(
      "a",
      { href: linkTo(name), title: summary, ariaCurrent },
      h("span", {}, name),
      bar(0),
      muted("…"),
    );
  });
  const focused = [...byId("measures").querySelectorAll("a")].indexOf(document.activeElement);
  fill(
    byId("measures"),
    rows.map((row) => h("li", {}, row)),
  );
  rows[focused]?.focus();
  for (const [index, { name, range }] of measures.entries()) {
    const [label, , value] = rows[index].children;
    try {
      const { score } =
        name === result.measure
          ? result
          : await post("compare", { ...pair, measure: name }, signal);
      fill(
        rows[index],
        label,
        range[1] ? bar(score) : muted("no upper bound"),
        h("span", {}, score.toFixed(2)),
      );
    } catch (error) {
      signal.throwIfAborted();
      Object.assign(value, { textContent: "–", title: error.message });
    }
  }
}
