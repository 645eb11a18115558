// Keeps a league's page up to date. The page is whole without it.
import { byId } from "./dom.js";

const EVERY_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 10000;
let shown = byId("live").innerHTML;

async function refresh() {
  try {
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("live");
    document.body.classList.toggle("stale", !fresh);
    // A link must not go from under a finger, nor the focus from under a keyboard.
    if (fresh && fresh.innerHTML !== shown && !byId("live").querySelector("a:active, a:focus-visible")) {
      shown = fresh.innerHTML;
      byId("live").replaceWith(fresh);
    }
  } catch {
    document.body.classList.add("stale");
  }
}

async function keepUp() {
  if (!document.hidden) await refresh();
  setTimeout(keepUp, EVERY_MILLISECONDS);
}

setTimeout(keepUp, EVERY_MILLISECONDS);
