// What Search and Duplicates both ask: a collection, filters on its columns, and a measure.

import { asField, objectIn } from "../addresses.js";
import { offer } from "../controls.js";
import { offerFilters, whereIn } from "../filters.js";
import { datasetField, offerScoring, scoringFields } from "../scoring.js";

/** Fills the form from the address, and returns the request's fields, or null with no collection. */
export async function offerCollection(form, fields, offered, signal, others = []) {
  const collection = offer(form.collection, offered.collections, fields.get("collection"));
  form.hidden = !collection;
  if (!collection) return null;
  const usable = offered.measures.filter(({ needs }) => needs === "ontology");
  const corpus = datasetField("corpus", "It says which words go together", offered.corpora);
  const scoring = offerScoring(form, fields, usable, offered.models, [...corpus, ...others]);
  const where = objectIn(fields, "where");
  await offerFilters(form, collection, where, signal);
  return { ...scoring.settings, measure: scoring.measure, collection, where };
}

export function collectionFields(form) {
  const collection = form.collection.value;
  return { collection, where: asField(whereIn(form, collection)), ...scoringFields(form) };
}
