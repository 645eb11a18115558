// The sheets that open over the page. The Back button closes one, and the focus stays inside it.
// Safari has <dialog> only from 15.4.
import { byId, make, setAttribute, setText } from "./dom.js";

/** @type {{name: string, opener: Element | null} | null} */
let open = null;
let isGoingBack = false;
/** @type {(() => void) | null} */
let endAside = null;
let stillApplies = () => true;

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
 * @param {{onNo?: () => void, onlyWhile?: () => boolean}} [more]
 */
export function ask(question, consequence, onYes, { onNo, onlyWhile = () => true } = {}) {
  stillApplies = onlyWhile;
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

export function closeStaleQuestion() {
  if (open?.name === "ask" && !stillApplies()) closeSheet();
}

/**
 * @param {string} question
 * @param {string[][]} answers Each has a value and a label.
 * @param {(value: string) => void} onAnswer
 */
export function choose(question, answers, onAnswer) {
  setText(byId("choose-title"), question);
  const buttons = answers.map(([value, label]) => {
    const button = make("button", "", label);
    button.onclick = () => {
      closeSheet();
      onAnswer(value);
    };
    return button;
  });
  byId("answers").replaceChildren(...buttons);
  openSheet("choose");
}

/**
 * Says what the Back button ends while no sheet is open, such as the lesson. With null it leaves.
 * @param {(() => void) | null} end
 */
export function letBackEnd(end) {
  endAside = end;
  matchHistory();
}

/** @param {boolean} isCovered */
function cover(isCovered) {
  byId("backdrop").hidden = !isCovered;
  setAttribute(byId("app"), "inert", isCovered ? "" : null);
  setAttribute(byId("app"), "aria-hidden", isCovered ? "true" : null);
}

/** Keeps one entry in the history for as long as Back has something to close. */
function matchHistory() {
  const isNeeded = Boolean(open || endAside);
  if (isGoingBack || isNeeded === (history.state === "sheet")) return;
  if (isNeeded) return history.pushState("sheet", "");
  isGoingBack = true;
  history.back();
}

addEventListener("popstate", () => {
  if (!isGoingBack) (open ? closeSheet : endAside)?.();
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
