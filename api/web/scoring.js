// The choice of a measure and its settings, for every view that scores.

import { asField, objectIn } from "./addresses.js";
import { control, offer, rebuild, valuesOf } from "./controls.js";

const shown = new WeakMap();

export function modelField(models) {
  const help = "A sentence model that the service was started with";
  return models.length ? [{ name: "model", help, choices: models, unset: "none" }] : [];
}

export function datasetField(name, help, choices) {
  return choices.length ? [{ name, help, choices, unset: "none" }] : [];
}

/** Fills a form's `measure` and `.settings` from the address. `others` go beside the settings. */
export function offerScoring(form, fields, measures, models, others) {
  const names = measures.map(({ name }) => name);
  const measure = offer(form.measure, names, fields.get("measure"));
  const own = measures.find(({ name }) => name === measure) ?? { settings: [] };
  const declared = [...own.settings, ...modelField(own.takes_model ? models : []), ...others];
  const settings = objectIn(fields, "settings");
  shown.set(form, { measure, declared, others });
  rebuild(form.querySelector(".settings"), [measure, declared], () =>
    declared.map((one) => control(one, settings[one.name])),
  );
  return { measure, settings };
}

/** For the address. One measure's settings are not another's. */
export function scoringFields(form) {
  if (!shown.has(form)) return {};
  const { measure, declared, others } = shown.get(form);
  const kept = form.measure.value === measure ? declared : others;
  return { measure: form.measure.value, settings: asField(valuesOf(form, kept)) };
}

/** Fills a form's `ontology` and `.joined` from the address, and returns all that are chosen. */
export function offerOntologies(form, fields, ontologies) {
  const [given, ...joined] = fields.getAll("ontology").flatMap((names) => names.split(","));
  const first = offer(form.ontology, ontologies, given);
  const choices = ontologies.filter((name) => name !== first);
  const declared = { name: "joined", label: "Joined with", type: "array", choices, unset: "none" };
  rebuild(
    form.querySelector(".joined"),
    choices,
    () => choices.length && control(declared, joined),
  );
  return [...new Set([first, ...joined])];
}

export function ontologiesIn(data) {
  return [...new Set([data.get("ontology"), ...data.getAll("joined")])];
}
