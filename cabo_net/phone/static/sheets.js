// The sheets that open over the page. The Back button closes one, and the focus stays inside it.
// Safari has <dialog> only from 15.4.
import { byId, setAttribute, setText } from "./dom.js";

/** @type {{name: string, opener: Element | null} | null} */
let open = null;
let isGoingBack = false;

/** The name of the sheet that is open, if one is. */
export const openName = () => open?.name;

/** @param {string} name */
export function openSheet(name) {
  const opener = open?.opener ?? document.activeElement;
  if (open) byId(`${open.name}-sheet`).hidden = true;
  open = { name, opener };
  const sheet = byId(`${name}-sheet`);
  sheet.hidden = false;
  cover(true);
  sheet.focus();
  for (const list of sheet.querySelectorAll("#log, #chat")) list.scrollTop = list.scrollHeight;
  matchHistory();
}

export function closeSheet() {
  if (!open) return;
  const { name, opener } = open;
  open = null;
  byId(`${name}-sheet`).hidden = true;
  cover(false);
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  matchHistory();
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {(() => void) | null} onYes With null, it only tells, and has one button that closes it.
 * @param {() => void} [onNo]
 */
export function ask(question, consequence, onYes, onNo) {
  setText(byId("ask-title"), question);
  setText(byId("ask-cost"), consequence);
  byId("ask-answers").hidden = !onYes;
  byId("ask-close").hidden = Boolean(onYes);
  for (const [id, answer] of Object.entries({ "ask-yes": onYes, "ask-no": onNo })) {
    byId(id).onclick = () => {
      closeSheet();
      answer?.();
    };
  }
  openSheet("ask");
}

/** @param {boolean} isCovered */
function cover(isCovered) {
  byId("backdrop").hidden = !isCovered;
  setAttribute(byId("app"), "inert", isCovered ? "" : null);
  setAttribute(byId("app"), "aria-hidden", isCovered ? "true" : null);
}

/** Keeps one entry in the history for as long as any sheet is open. */
function matchHistory() {
  if (isGoingBack || Boolean(open) === (history.state === "sheet")) return;
  if (open) return history.pushState("sheet", "");
  isGoingBack = true;
  history.back();
}

addEventListener("popstate", () => {
  if (!isGoingBack) closeSheet();
  isGoingBack = false;
  matchHistory();
});
addEventListener("keydown", (event) => event.key === "Escape" && closeSheet());
addEventListener("focusin", ({ target }) => {
  const sheet = open && byId(`${open.name}-sheet`);
  if (sheet && target instanceof Node && !sheet.contains(target)) sheet.focus();
});
for (const each of document.querySelectorAll(".close, #backdrop")) each.addEventListener("click", closeSheet);
history.replaceState(null, ""); // A reload keeps the state, but not the sheet.
