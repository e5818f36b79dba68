// Find a concept, and see its place in the hierarchy.

import { address, conceptLink, follow } from "../addresses.js";
import { post } from "../api.js";
import { bar, byId, card, counted, fill, h, muted } from "../dom.js";
import { drawGraph } from "../graph.js";
import { paged } from "../paging.js";
import { offerOntologies, ontologiesIn } from "../scoring.js";

const DRAWN = { parents: 40, "other ancestors": 4, children: 6 };
const form = byId("concepts").querySelector("form");
let listed = null;

follow(form, (data) =>
  address("concepts", { text: data.get("text"), ontology: ontologiesIn(data) }),
);

export function restore(fields) {
  form.text.value = fields.get("text") ?? "";
}

export function clear() {
  listed = null;
  fill(byId("found"));
  fill(byId("concept"));
}

export async function show(fields, { ontologies, datasets }, signal, isVisit) {
  const ontology = offerOntologies(form, fields, ontologies);
  const hadFocus = isVisit && !document.activeElement.matches("input, select, header *");
  await showFound({ text: fields.get("text") ?? "", ontology }, datasets, signal);
  const links = [...byId("found").querySelectorAll("a")];
  const id = fields.get("id") ?? links[0]?.title;
  for (const link of links) link.ariaCurrent = link.title === id ? "true" : null;
  if (!id) return fill(byId("concept"));

  const concept = await post("page/concept", { id, ontology }, signal);
  const routes = Object.entries(DRAWN)
    .flatMap(([name, most]) => concept.lists[name].concepts.slice(0, most))
    .map((other) => [concept.id, other.id]);
  const graph = await post("subgraph", { routes, ontology }, signal);
  const [frame, closest] = [h("div", { className: "graph" }), h("ul", { className: "ranking" })];
  const names = [concept.label, " ", h("code", {}, concept.id)];
  const title = h("h2", { className: "title", tabIndex: -1 }, names);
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
  fill(closest, ...neighbours.map((one) => neighbourRow(concept, one, ontology)));
}

/** The list stays as far as it was opened while its concepts are visited. */
async function showFound(sought, datasets, signal) {
  const key = JSON.stringify([sought, datasets]);
  if (key === listed) return;
  const pageFrom = async (start, signal) => {
    const { concepts, has_more: hasMore } = await post(
      "page/found",
      { ...sought, start, k: 50 },
      signal,
    );
    return { rows: concepts.map((one) => foundRow(one, sought)), more: hasMore && "Show more" };
  };
  const [first, list] = [await pageFrom(0, signal), h("ul")];
  const none = h("p", { className: "empty" }, "No concept has such a name.");
  fill(byId("found"), first.rows.length ? [list, paged(list, first, pageFrom)] : none);
  listed = key;
}

function foundRow({ id, label, name, definition }, sought) {
  const link = { href: address("concepts", { ...sought, id }), title: id };
  const names = h("span", {}, h("strong", {}, label), name !== label && muted(` · ${name}`));
  return h("li", {}, h("a", link, names, muted(definition || id)));
}

function neighbourRow(concept, { id, label, score, definition }, ontology) {
  const link = { href: address("compare", { a: concept.id, b: id, ontology }), title: definition };
  const names = h("span", {}, label, " ", h("code", {}, id));
  return h("li", {}, h("a", link, names, bar(score), h("span", {}, score.toFixed(2))));
}

function description(concept, ontology) {
  const { synonyms, definition, examples, lists } = concept;
  const shown = Object.keys(lists).filter(
    (name) => lists[name].count > (name === "descendants" ? lists.children.count : 0),
  );
  return [
    definition && h("p", { className: "lead" }, definition),
    examples.map((example) => h("p", { className: "muted" }, `“${example}”`)),
    h(
      "dl",
      {},
      synonyms.length && [h("dt", {}, "also called"), h("dd", {}, synonyms.join(" · "))],
      shown.map((name) => [
        h("dt", {}, name, lists[name].count > 1 && ` (${counted(lists[name].count)})`),
        listOf(concept, name, ontology),
      ]),
    ),
  ];
}

function listOf({ id, lists }, name, ontology) {
  const pageOf = ({ concepts, count }, start) => {
    const rest = count - start - concepts.length;
    const rows = concepts.map((one) => conceptLink(one, ontology));
    return { rows, more: rest > 0 && `Show more of the other ${counted(rest)}` };
  };
  const pageFrom = async (start) =>
    pageOf((await post("page/concept", { id, ontology, start })).lists[name], start);
  const chips = h("div", { className: "chips" });
  // Descendants repeat the children, so they wait until they are asked for.
  const first = name === "descendants" ? { rows: [], more: "Show them" } : pageOf(lists[name], 0);
  return h("dd", {}, chips, paged(chips, first, pageFrom));
}
