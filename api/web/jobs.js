// Work that takes a while: its progress, and a way to cancel it. What is cancelled gives null.

import { get, post, remove } from "./api.js";
import { button, card, fill, h, muted } from "./dom.js";

const POLL_MS = 250;

/** Returns a function that shows how far a job has come. */
export function showProgress(place, stage, onCancel) {
  const [label, progress] = [muted(stage), h("progress", { ariaLabel: "Progress" })];
  const cancel = onCancel && button("Cancel", onCancel);
  fill(place, card("", h("div", { className: "working" }, h("div", {}, label, progress), cancel)));
  if (place.checkVisibility()) place.scrollIntoView({ block: "nearest" });
  return ({ stage, done, total }) => {
    label.textContent = stage ?? "Waiting to start";
    if (total) Object.assign(progress, { max: total, value: done });
    else progress.removeAttribute("value");
  };
}

/** The job as it ends. A `signal` says that it is no longer wanted. */
export async function ended(job, place, signal) {
  const path = `jobs/${job.id}`;
  let isCancelled = false;
  const cancel = () => {
    isCancelled = true;
    remove(path).catch(() => null); // Polling meets any error too.
  };
  const show = showProgress(place, "Starting", cancel);
  signal?.addEventListener("abort", cancel);
  try {
    while (["waiting", "running"].includes(job.state)) {
      show(job);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await get(path, signal);
    }
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
  if (job.error) throw new Error(job.error.message);
  // Work that ended just before it was cancelled has lost its result. A load stands.
  return job.state === "done" && (job.report || !isCancelled) ? job : null;
}

export async function resultOf(job, place, signal) {
  return (await ended(job, place, signal)) && get(`jobs/${job.id}/result`, signal);
}

/** A job takes seconds to start, so only large work becomes one, and `onJob` is then told. */
export async function perform(route, fields, place, { isLarge, signal, onJob }) {
  const cancelled = new AbortController();
  showProgress(place, "Working", () => cancelled.abort());
  const either = AbortSignal.any([cancelled.signal, signal].filter(Boolean));
  try {
    const answer = await post(route, { ...fields, wait: !isLarge }, either);
    if (!isLarge) return answer;
    onJob?.(answer);
    return await resultOf(answer, place, signal);
  } catch (error) {
    if (cancelled.signal.aborted) return null;
    throw error;
  }
}
