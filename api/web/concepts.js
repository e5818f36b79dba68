// Find a concept, and see its place in the hierarchy.

import { post } from "./api.js";
import {
  address,
  bar,
  byId,
  card,
  conceptLink,
  counted,
  fill,
  follow,
  h,
  muted,
  offer,
  plain,
} from "./dom.js";
import { drawGraph } from "./graph.js";

const DRAWN_ANCESTORS = 4;
const DRAWN_CHILDREN = 6;
const form = byId("concepts").querySelector("form");

follow(form, (fields) => address("concepts", fields));

export function restore(fields) {
  form.text.value = fields.get("text") ?? "";
}

export function clear() {
  fill(byId("concept"));
}

export async function show(fields, { ontologies }, signal) {
  const ontology = offer(form.ontology, ontologies, fields.getAll("ontology").join()).split(",");
  const text = fields.get("text") ?? "";
  const found = await post("find_concepts", { text, ontology }, signal);
  const id = fields.get("id") ?? found[0]?.id;
  const hadFocus = !document.activeElement.matches("input, select, header *");
  const rows = found.map((one) => foundRow(one, id, { text, ontology }));
  fill(
    byId("found"),
    rows.length ? rows : h("li", { className: "empty" }, "No concept has such a name."),
  );
  if (!id) return clear();

  const concept = await post("concept", { id, ontology }, signal);
  const routes = [
    ...[...concept.parents, ...concept.ancestors].slice(
      0,
      concept.parents.length + DRAWN_ANCESTORS,
    ),
    ...concept.children.slice(0, DRAWN_CHILDREN),
  ].map((other) => [concept.id, other.id]);
  const graph = await post("subgraph", { routes: routes.slice(0, 100), ontology }, signal);
  const [frame, closest] = [h("div", { className: "graph" }), h("ul", { className: "ranking" })];
  const title = h(
    "h2",
    { className: "title", tabIndex: -1 },
    concept.label,
    " ",
    h("code", {}, concept.id),
  );
  fill(
    byId("concept"),
    card("", title, description(concept, ontology)),
    routes.length && card("Its place in the hierarchy", frame),
    card("Closest concepts", closest),
  );
  if (routes.length)
    drawGraph(frame, graph, ontology, (other) => (other === concept.id ? "a" : ""));
  if (hadFocus && fields.has("id")) title.focus();

  const { neighbours } = await post("nearest", { query: concept.id, k: 8, ontology }, signal);
  closest.parentElement.hidden = !neighbours.length;
  fill(
    closest,
    neighbours.map((one) => neighbourRow(concept, one, ontology)),
  );
}

function foundRow({ id, label, name, definition }, shownId, fields) {
  const link = {
    href: address("concepts", { ...fields, id }),
    ariaCurrent: id === shownId ? "true" : null,
  };
  const alias = name !== label && muted(` · ${name}`);
  return h(
    "li",
    {},
    h("a", link, h("span", {}, h("strong", {}, label), alias), muted(definition || id)),
  );
}

function neighbourRow(concept, { id, label, score, definition }, ontology) {
  const link = { href: address("compare", { a: concept.id, b: id, ontology }), title: definition };
  return h(
    "li",
    {},
    h("a", link, h("span", {}, label, " ", h("code", {}, id)), bar(score), h("span", {}, score.toFixed(2))),
  );
}

function description(concept, ontology) {
  const links = (concepts, count = concepts.length) => [
    concepts.map((one) => conceptLink(one, ontology)),
    count > concepts.length && muted(`and ${counted(count - concepts.length)} more`),
  ];
  const relations = Map.groupBy(concept.relations, ({ relation, incoming }) =>
    incoming ? `… ${plain(relation)} this` : plain(relation),
  );
  const facts = [
    ["also called", concept.synonyms.length, concept.synonyms.join(" · ")],
    ["ancestors", concept.ancestor_count, links(concept.ancestors, concept.ancestor_count)],
    ["children", concept.child_count, links(concept.children, concept.child_count)],
    ["descendants", concept.descendant_count, counted(concept.descendant_count)],
    ...[...relations].map(([name, others]) => [name, true, links(others)]),
  ];
  return [
    concept.definition && h("p", { className: "lead" }, concept.definition),
    concept.examples.map((example) => h("p", { className: "muted" }, `“${example}”`)),
    h(
      "dl",
      {},
      facts.map(
        ([name, isShown, value]) =>
          isShown && [h("dt", {}, name), h("dd", { className: "chips" }, value)],
      ),
    ),
  ];
}
