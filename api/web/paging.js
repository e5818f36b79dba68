// A list that grows on request.

import { button } from "./dom.js";
import { showProblem } from "./messages.js";

/**
 * Adds the `first` page to `list`, and returns the button that adds each next one.
 * A page is `{ rows, more }`, where `more` labels the button unless the list is whole.
 */
export function paged(list, first, pageFrom) {
  let [shown, isWaiting] = [0, false];
  const add = ({ rows, more }) => {
    list.append(...rows);
    shown += rows.length;
    Object.assign(next, { textContent: more || "", hidden: !more });
    return rows;
  };
  const next = button("", async () => {
    if (isWaiting) return;
    isWaiting = true;
    try {
      const [row] = add(await pageFrom(shown));
      (row?.querySelector("a") ?? row)?.focus();
    } catch (error) {
      if (error.name !== "AbortError") showProblem(error);
    }
    isWaiting = false;
  });
  next.className = "more";
  add(first);
  return next;
}
