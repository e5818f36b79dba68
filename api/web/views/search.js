// The items of a collection that best answer a query.

import { address, asInput, follow, whyAddress } from "../addresses.js";
import { post } from "../api.js";
import { bar, byId, card, counted, emptyCard, fill, h, plural } from "../dom.js";
import { inputOf, itemCard, noCollection } from "../items.js";
import { notes, unknownNote } from "../messages.js";
import { paged } from "../paging.js";
import { collectionFields, offerCollection } from "./collection.js";

const form = byId("search").querySelector("form");
const place = byId("hits");

follow(form, (data) => address("search", { query: data.get("query"), ...collectionFields(form) }));

export function restore(fields) {
  form.query.value = fields.get("query") ?? "";
}

export function clear() {
  fill(place);
}

export async function show(fields, offered, signal) {
  const least = offered.forms.search.filter(({ name }) => name === "min_score");
  const asked = await offerCollection(form, fields, offered, signal, least);
  if (!asked) return fill(place, noCollection("search"));
  if (!fields.get("query")?.trim())
    return fill(place, emptyCard(`Type a few words to search ${asked.collection} by meaning.`));

  const query = asInput(fields.get("query"));
  const hitsFrom = (start) => post("page/hits", { ...asked, query, start }, signal);
  const first = await hitsFrom(0);
  const remarks = notes([...first.notes, ...unknownNote(first.unknown)]);
  if (!first.count) {
    const which = Object.keys(asked.where).length ? "that passes the filters " : "";
    return fill(place, emptyCard(`No item ${which}is like that.`, remarks));
  }
  const pageOf = (found, start) => ({
    rows: found.hits.map((hit) => hitRow(hit, query, found)),
    more:
      (found.has_more || start + found.hits.length < found.count) &&
      `Show more${found.tied ? `: ${counted(found.tied)} others have the same score` : ""}`,
  });
  const list = h("ol", { className: "hits" });
  const more = paged(list, pageOf(first, 0), async (start) => pageOf(await hitsFrom(start), start));
  const count = `${first.has_more ? "Over " : ""}${plural(first.count, "hit")}, the best first`;
  fill(place, card(h("span", { role: "status" }, count), remarks, list, more));
}

function hitRow(hit, query, found) {
  const why = { href: whyAddress(query, inputOf(hit), found), ariaLabel: `Why ${hit.id}?` };
  const score = h(
    "div",
    { className: "score" },
    h("strong", {}, hit.score.toFixed(2)),
    bar(hit.score),
  );
  return h("li", {}, score, itemCard(hit), h("a", why, "Why?"));
}
