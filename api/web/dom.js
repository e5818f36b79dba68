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
export const plural = (count, noun) => `${counted(count)} ${noun}${count === 1 ? "" : "s"}`;
export const plain = (name) => name.replaceAll("_", " ");
export const titled = (name) => plain(name).replace(/^./, (first) => first.toUpperCase());

export function button(label, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

export function card(title, ...children) {
  return h("div", { className: "card" }, title && h("h2", {}, title), children);
}

export const emptyCard = (...children) => h("div", { className: "card empty" }, children);

export function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * Math.min(1, Math.max(0, share))}%`;
  return h("span", { className: "bar" }, filled);
}

/** A keyboard can scroll it too. */
export function scrolling(name, ...children) {
  const region = { className: "scrolling", role: "group", ariaLabel: name, tabIndex: 0 };
  return h("div", region, children);
}

export function table(name, columns, rows) {
  const row = (tag) => (cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  const parts = [h("thead", {}, row("th")(columns)), h("tbody", {}, rows.map(row("td")))];
  return scrolling(name, h("table", {}, parts));
}

/** Resolves to the answer that was pressed, or to "" for Cancel. */
export function ask(title, text, answers) {
  const dialog = byId("question");
  fill(dialog.querySelector("h2"), title);
  fill(dialog.querySelector("p"), text);
  const buttons = answers.map((value) => h("button", { value }, value));
  fill(
    dialog.querySelector("form"),
    h("button", { value: "", autofocus: true }, "Cancel"),
    buttons,
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
