// Keeps a league's page up to date. The page is whole without it.
import { byId } from "./dom.js";

const EVERY_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 10000;
let shown = byId("live").innerHTML;

/** @param {Element | null} element */
const keyOf = (element) => element?.getAttribute("href") ?? element?.closest("details")?.id;

/**
 * Put the fresh content in, and keep the focus and what is unfolded.
 * @param {HTMLElement} fresh
 */
function replaceWith(fresh) {
  const old = byId("live");
  const focused = old.contains(document.activeElement) && keyOf(document.activeElement);
  const wasOpen = new Map(Array.from(old.querySelectorAll("details"), (each) => [each.id, each.open]));
  old.replaceWith(fresh);
  for (const each of fresh.querySelectorAll("details")) each.open = wasOpen.get(each.id) ?? each.open;
  const controls = /** @type {HTMLElement[]} */ ([...fresh.querySelectorAll("a, summary")]);
  controls.find((each) => keyOf(each) === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MILLISECONDS);
  try {
    const answer = await fetch(location.href, { signal: patience.signal });
    if (answer.status === 404) return location.reload(); // The page then says why it has gone.
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("live");
    document.body.classList.toggle("stale", !fresh);
    // A link must not go from under a finger.
    if (fresh && fresh.innerHTML !== shown && !byId("live").querySelector("a:active")) {
      shown = fresh.innerHTML;
      replaceWith(fresh);
    }
  } catch {
    document.body.classList.add("stale");
  } finally {
    clearTimeout(timer);
  }
}

async function keepUp() {
  if (!document.hidden) await refresh();
  setTimeout(keepUp, EVERY_MILLISECONDS);
}

setTimeout(keepUp, EVERY_MILLISECONDS);
