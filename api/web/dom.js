// Small parts that views share. Text enters the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

/** An element. Children that are empty or false are left out. */
export function h(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const muted = (...children) => h("span", { className: "muted" }, children);
export const counted = (number) => number.toLocaleString("en");
export const plain = (name) => name.replaceAll("_", " ");

export function card(title, ...children) {
  return h("div", { className: "card" }, title && h("h2", {}, title), children);
}

export function notes(lines) {
  return lines.map((line) => h("li", {}, line));
}

export function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * Math.min(1, Math.max(0, share))}%`;
  return h("span", { className: "bar" }, filled);
}

export function table(columns, rows) {
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const head = h("thead", {}, row("th", columns));
  const body = h(
    "tbody",
    {},
    rows.map((cells) => row("td", cells)),
  );
  return h("div", { className: "scrolling" }, h("table", {}, head, body));
}

/** A view's shareable address. It is all in the fragment, which no server or proxy sees. */
export function address(view, fields) {
  const given = Object.entries(fields).flatMap(([name, value]) =>
    [value]
      .flat()
      .filter(Boolean)
      .map((one) => [name, one]),
  );
  return `#/${view}?${new URLSearchParams(given)}`;
}

export function conceptLink({ id, label }, ontology) {
  return h("a", { href: address("concepts", { id, ontology }), title: id }, label);
}

/** Offer some names, and any chosen one that is not among them. One choice needs no control. */
export function offer(select, names, chosen) {
  const all = [...new Set(chosen ? [...names, chosen] : names)];
  fill(
    select,
    all.map((name) => new Option(name.replaceAll(",", " + ") || "none", name)),
  );
  select.value = chosen || all[0];
  select.parentElement.hidden = !all.some(Boolean);
  return select.value;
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

export const asText = (input) => (Array.isArray(input) ? JSON.stringify(input) : input);

/** Go to an address. While the user types, each one takes the place of the last in the history. */
export function go(to, { typing = false } = {}) {
  history[typing || to === location.hash ? "replaceState" : "pushState"](null, "", to);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Show a form's fields in the address when it is sent or changed, and after a pause in typing. */
export function follow(form, addressOf) {
  let pause;
  const send = (options) => {
    clearTimeout(pause);
    const isInView = !form.closest("section").hidden;
    if (isInView && form.checkValidity())
      go(addressOf(Object.fromEntries(new FormData(form))), options);
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  form.addEventListener("input", ({ target }) => {
    clearTimeout(pause);
    if (target.matches("select")) send();
    else pause = setTimeout(send, 350, { typing: true });
  });
}
