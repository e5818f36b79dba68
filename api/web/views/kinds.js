// What the page says of each kind of dataset.

import { address } from "../addresses.js";
import { plain, plural } from "../dom.js";

export const KINDS = {
  ontology: {
    purpose: "An ontology is concepts in a hierarchy: OBO, OWL, SKOS, a table or an outline.",
    counts: ["concepts", "is_a"],
    link: (name) => address("concepts", { ontology: name }),
  },
  collection: {
    purpose: "A collection is items to search and to match to, each with a text or with concepts.",
    counts: ["items"],
    link: (name) => address("search", { collection: name }),
  },
  corpus: {
    purpose: "A corpus is text from which to learn which words go together.",
    counts: ["snippets", "terms"],
    link: (name) => address("compare", { corpus: name, measure: "cooccurrence" }),
  },
};

export const countName = (key) => (key === "is_a" ? "is-a edges" : plain(key));

export function holdings(info) {
  const counts = KINDS[info.kind]?.counts ?? [];
  return counts.map((key) => plural(info[key], countName(key).replace(/s$/, ""))).join(", ");
}
