// Two texts, their score, and the reasons for it.

import { drawAlignment, weighty, written } from "./alignment.js";
import { post } from "./api.js";
import {
  address,
  asInput,
  bar,
  byId,
  card,
  conceptLink,
  fill,
  follow,
  h,
  muted,
  notes,
  offer,
  plain,
  table,
} from "./dom.js";
import { drawGraph } from "./graph.js";

const EXAMPLES = {
  sentences: {
    a: "A boy is feeding a puppy in the garden.",
    b: "The child gives food to his dog in the yard.",
  },
  words: { a: "violin", b: "trumpet" },
  denial: { a: "The patient has a fever and a cough.", b: "A dry cough, but no fever." },
  sets: { a: '["lion.n.01", "eagle.n.01"]', b: '["tiger.n.02", "hawk.n.01"]' },
};
const MOST_ROWS = 12;
const MOST_ROUTES = 6;
const form = byId("compare").querySelector("form");

follow(form, (fields) => address("compare", fields));
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (event.target.matches("textarea")) {
    event.preventDefault();
    form.requestSubmit();
  }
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

export async function show(fields, { measures, ontologies, corpora }, signal) {
  const corpus = offer(form.corpus, ["", ...corpora], fields.get("corpus"));
  const usable = measures.filter(({ needs }) => needs === "ontology" || corpus);
  const measure = offer(
    form.measure,
    usable.map(({ name }) => name),
    fields.get("measure"),
  );
  const ontology = offer(form.ontology, ontologies, fields.getAll("ontology").join());
  if (!fields.size && ontology === "wordnet" && !form.a.value && !form.b.value) {
    fields = new URLSearchParams(EXAMPLES.sentences);
    restore(fields);
  }
  if (!fields.get("a") || !fields.get("b")) return clear();

  const [a, b] = ["a", "b"].map((side) => asInput(fields.get(side)));
  const pair = { a, b, ontology: ontology.split(","), corpus: corpus || null };
  const settings = JSON.parse(fields.get("settings"));
  const result = await post("compare", { ...pair, measure, settings, explain: true }, signal);
  const routes = weighty(result.matches)
    .map(routeOf)
    .filter((route) => route.length)
    .slice(0, MOST_ROUTES);
  const graph =
    routes.length && (await post("subgraph", { routes, ontology: pair.ontology }, signal));

  byId("comparison").hidden = false;
  showScore(
    result,
    measures.find(({ name }) => name === result.measure),
  );
  showGraph(graph, routes, result);
  showReasons(result, drawAlignment(byId("alignment"), a, b, result));
  const linkTo = (name) =>
    address("compare", { a: fields.get("a"), b: fields.get("b"), measure: name, ontology, corpus });
  await showMeasures(usable, pair, result, linkTo, signal);
}

function showScore({ score, measure, settings, unknown, notes: remarks }, declared) {
  const changed = declared.settings.filter((one) => settings[one.name] !== one.default);
  const datasets = [settings.ontology, settings.corpus].flat().filter(Boolean).join(" + ");
  byId("score").value = score.toFixed(2);
  fill(byId("gauge"), declared.range[1] && bar(score));
  fill(
    byId("settings"),
    `${measure} on ${datasets}`,
    changed.map(({ name }) => `, ${name} ${settings[name]}`),
  );
  const missed = unknown.length ? [`Unknown words: ${unknown.join(", ")}`] : [];
  fill(byId("notes"), notes([...remarks, ...missed]));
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

function showReasons({ matches, evidence, settings }, pick) {
  const shown = weighty(matches).slice(0, MOST_ROWS);
  const word = (one, className) => one && h("span", { className }, written(one));
  const rows = shown.map(({ share, left, right, relation, via }) => [
    h("span", { className: "share" }, share.toFixed(3), bar(share / matches[0].share)),
    [word(left, "a"), left && right && muted(" ↔ "), word(right, "b")],
    relation,
    via.map((concept, index) => [index && muted(" › "), conceptLink(concept, settings.ontology)]),
  ]);
  const rest = matches.slice(shown.length);
  const restShare = rest.reduce((sum, { share }) => sum + share, 0);
  if (rest.length) rows.push([restShare.toFixed(3), muted(`${rest.length} smaller`), "", ""]);
  const reasons = table(["Share", "Words", "How", "Through"], rows);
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
  return card(plain(title), table(Object.keys(records[0]).map(plain), rows));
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
