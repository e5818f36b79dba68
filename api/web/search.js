// The items of a collection that best cover a query.

import { marked, weighty } from "./alignment.js";
import { post } from "./api.js";
import {
  address,
  asInput,
  asText,
  bar,
  byId,
  card,
  fill,
  follow,
  h,
  muted,
  notes,
  offer,
} from "./dom.js";

const form = byId("search").querySelector("form");

follow(form, (fields) => address("search", fields));

export function restore(fields) {
  form.query.value = fields.get("query") ?? "";
}

export function clear() {
  fill(byId("hits"));
}

export async function show(fields, { measures, collections }, signal) {
  const collection = offer(form.collection, collections, fields.get("collection"));
  const names = measures.filter(({ needs }) => needs === "ontology").map(({ name }) => name);
  const measure = offer(form.measure, names, fields.get("measure"));
  form.hidden = !collection;
  if (!collection) {
    const link = h("a", { href: address("datasets", { kind: "collection" }) }, "Load a collection");
    return say(
      "There is nothing to search yet. ",
      link,
      ", such as a table of tickets or products.",
    );
  }
  if (!fields.get("query")) return say(`Type a few words to search ${collection} by meaning.`);

  const query = asInput(fields.get("query"));
  const result = await post("search", { query, collection, measure, explain: true }, signal);
  const unknown = result.unknown.length ? [`Unknown words: ${result.unknown.join(", ")}`] : [];
  const remarks = h("ul", { className: "notes" }, notes([...result.notes, ...unknown]));
  if (!result.hits.length) return say("No item has anything in common with that.", remarks);
  const hits = result.hits.map((hit) => hitRow(hit, result));
  fill(byId("hits"), card("Best matches", remarks, h("ol", { className: "hits" }, hits)));
}

function say(...message) {
  fill(byId("hits"), h("div", { className: "card empty" }, message));
}

/** An item with its matches marked. A set shows them first, as only a few lines of it fit. */
function excerpt(input, { right, matches }) {
  const { parts, marks } = marked(input, right);
  const matched = new Set(weighty(matches).flatMap((match) => marks.get(match.right?.start) ?? []));
  for (const mark of matched) mark.classList.add("matched");
  if (!Array.isArray(input)) return parts;
  const members = new Set([...matched, ...marks.values()]);
  return [...members].flatMap((member) => [" · ", member]).slice(1);
}

function hitRow(hit, { query, measure, settings: { ontology, ...settings } }) {
  const input = hit.text ?? hit.concepts;
  const pair = { a: asText(query), b: asText(input) };
  const why = address("compare", {
    ...pair,
    measure,
    ontology,
    settings: JSON.stringify(settings),
  });
  const columns = Object.entries(hit.columns).filter(([, value]) => value);
  return h(
    "li",
    {},
    h("div", {}, h("strong", {}, hit.score.toFixed(2)), bar(hit.score)),
    h(
      "div",
      {},
      h(
        "p",
        { className: "about" },
        h("code", {}, hit.id),
        columns.map(([name, value]) => h("span", {}, muted(`${name} `), value)),
      ),
      h("p", { className: "b excerpt" }, excerpt(input, hit)),
    ),
    h("a", { href: why, ariaLabel: `Why ${hit.id}?` }, "Why?"),
  );
}
