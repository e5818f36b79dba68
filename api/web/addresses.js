// The address holds a view's state, and the history holds each thing that was asked.

import { h } from "./dom.js";

const PAUSE_MS = 350;

/** Counts the addresses that came from anywhere but the view's own form. */
export let visits = 0;
addEventListener("hashchange", () => visit());

/** A view's shareable address. It is all in the fragment, which no server or proxy sees. */
export function address(view, fields) {
  const given = Object.entries(fields).flatMap(([name, value]) =>
    [value].flat().flatMap((one) => (one ? [[name, one]] : [])),
  );
  return `#/${view}?${new URLSearchParams(given)}`;
}

export const asField = (object) => (Object.keys(object).length ? JSON.stringify(object) : "");

export function objectIn(fields, name) {
  try {
    return { ...JSON.parse(fields.get(name)) };
  } catch {
    throw new Error(`This address is damaged: its ${name} cannot be read.`);
  }
}

export function conceptLink({ id, label }, ontology) {
  return h("a", { href: address("concepts", { id, ontology }), title: id }, label);
}

/** Compare, with all that makes it give the same score as a result did. */
export function whyAddress(a, b, { measure, settings: { ontology, corpus, ...settings } }) {
  const pair = { a: asText(a), b: asText(b) };
  return address("compare", { ...pair, measure, ontology, corpus, settings: asField(settings) });
}

/** As on the command line, a JSON list of strings is a set. */
export function asInput(text) {
  try {
    const members = JSON.parse(text);
    return members.length && members.every((one) => typeof one === "string") ? members : text;
  } catch {
    return text;
  }
}

const asText = (input) => (Array.isArray(input) ? JSON.stringify(input) : input);

export function visit() {
  visits += 1;
  dispatchEvent(new CustomEvent("route", { detail: { isVisit: true } }));
}

/** Show the view anew, and leave its form and the focus alone. */
export function refresh() {
  dispatchEvent(new CustomEvent("route", { detail: { isVisit: false } }));
}

/**
 * Keep the address in step with a form.
 *
 * Typing rewrites one entry of the history until it starts another question: by going back to a
 * box that was already filled in, or by typing over what was there.
 */
export function follow(form, addressOf) {
  let [pause, pending, typed, visit] = [0, null, new Map(), visits];
  const send = ({ to, isNew }) => {
    clearTimeout(pause);
    pending = null;
    if (visit !== visits) return;
    history[isNew && to !== location.hash ? "pushState" : "replaceState"](null, "", to);
    refresh();
  };
  const catchUp = () => {
    if (visit !== visits) [pending, typed, visit] = [null, new Map(), visits];
  };
  const settle = () => {
    catchUp();
    if (!form.reportValidity()) return;
    send({ to: addressOf(new FormData(form)), isNew: pending?.isNew ?? !typed.size });
    typed.clear();
  };
  const type = (box) => {
    catchUp();
    const before = typed.get(box);
    const isLatest = [...typed.keys()].at(-1) === box;
    if (before && !(isLatest && box.value[0] === before[0])) {
      if (pending) history[pending.isNew ? "pushState" : "replaceState"](null, "", pending.to);
      typed.clear();
    }
    pending = { to: addressOf(new FormData(form)), isNew: !typed.size || Boolean(pending?.isNew) };
    typed.set(box, box.value);
    clearTimeout(pause);
    pause = setTimeout(() => pending && send(pending), PAUSE_MS);
  };
  const isLive = (target) => target.matches("textarea, [type=search]");
  form.addEventListener("input", ({ target }) => isLive(target) && type(target));
  form.addEventListener("change", ({ target }) => isLive(target) || settle());
  form.addEventListener("focusout", () => pending && send(pending));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    settle();
  });
}
