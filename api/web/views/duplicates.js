// Groups of items that say the same thing.

import { address, follow, whyAddress } from "../addresses.js";
import { bar, byId, card, counted, emptyCard, fill, h, muted, plural } from "../dom.js";
import { inputOf, itemCard, noCollection } from "../items.js";
import { perform } from "../jobs.js";
import { notes } from "../messages.js";
import { paged } from "../paging.js";
import { collectionFields, offerCollection } from "./collection.js";

const GROUPS_A_PAGE = 20;
const FIRST_ITEMS = 5;
const ITEMS_A_PAGE = 100;
const FEW_ITEMS = 2000;
const form = byId("duplicates").querySelector("form");
const place = byId("groups");
let shown = null;

follow(form, (data) =>
  address("duplicates", { threshold: data.get("threshold"), ...collectionFields(form) }),
);

export function restore(fields) {
  form.threshold.value = fields.get("threshold") ?? "";
}

export function clear() {
  shown = null;
  fill(place);
}

export async function show(fields, offered, signal) {
  form.threshold.value ||= offered.forms.duplicates.find(
    ({ name }) => name === "threshold",
  ).default;
  const asked = await offerCollection(form, fields, offered, signal);
  const dataset = offered.datasets.find(({ name }) => name === asked?.collection);
  const key = JSON.stringify([asked, fields.get("threshold"), offered.datasets]);
  if (key === shown) return;
  shown = null;
  if (!asked) return fill(place, noCollection("look through"));
  // Comparing every item with every other is too much to start unasked.
  if (!fields.get("threshold"))
    return fill(place, emptyCard(`Find the items of ${asked.collection} that say the same thing.`));

  const threshold = Number(fields.get("threshold"));
  const found = await perform("duplicates", { ...asked, threshold }, place, {
    isLarge: dataset.items > FEW_ITEMS,
    signal,
  });
  if (!found) return clear();
  shown = key;
  const { groups } = found;
  if (!groups.length) {
    const none = `No two items score ${threshold} or more. Try a lower threshold.`;
    return fill(place, emptyCard(none, notes(found.notes)));
  }
  const list = h("ol", { className: "hits" });
  const more = inPages(list, groups, GROUPS_A_PAGE, GROUPS_A_PAGE, (one) => groupRow(one, found));
  const items = groups.reduce((sum, { ids }) => sum + ids.length, 0);
  const count = `${plural(groups.length, "group")} of ${plural(items, "item")}, the tightest first`;
  fill(place, card(h("span", { role: "status" }, count), notes(found.notes), list, more));
}

function inPages(list, all, firstSize, size, rowOf) {
  const page = (start, end) => ({
    rows: all.slice(start, end).map(rowOf),
    more: end < all.length && `Show more of the other ${counted(all.length - end)}`,
  });
  return paged(list, page(0, firstSize), (start) => page(start, start + size));
}

function groupRow({ score, reason, items, pairs }, found) {
  const { a, b } = pairs.at(-1);
  const [first, second] = [a, b].map((id) => inputOf(items.find((item) => item.id === id)));
  const why = { href: whyAddress(first, second, found), ariaLabel: `Why ${a} and ${b}?` };
  const members = h("div", { className: "members" });
  const more = inPages(members, items, FIRST_ITEMS, ITEMS_A_PAGE, itemCard);
  return h(
    "li",
    {},
    h("div", { className: "score" }, h("strong", {}, score.toFixed(2)), bar(score)),
    h("div", {}, members, more, h("p", { className: "reason" }, muted(`In common: ${reason}`))),
    h("a", why, "Why?"),
  );
}
