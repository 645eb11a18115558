// The sheets that open over the page: rules, scores, chat, the log, and questions.
import { byId, make, resize, setText } from "./dom.js";

/** @typedef {import("./page.js").Page} Page */

/** @param {string} name */
export const sheet = (name) => /** @type {HTMLDialogElement} */ (byId(`${name}-sheet`));

export function closeSheets() {
  for (const each of document.querySelectorAll("dialog")) each.close();
}

/** @param {string} name */
export function openSheet(name) {
  closeSheets();
  sheet(name).showModal();
  for (const list of sheet(name).querySelectorAll("ol")) list.scrollTop = list.scrollHeight;
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {() => void} onYes
 */
export function ask(question, consequence, onYes) {
  setText(byId("ask-title"), question);
  setText(byId("ask-cost"), consequence);
  byId("ask-yes").onclick = () => {
    closeSheets();
    onYes();
  };
  openSheet("ask");
}

/**
 * @param {Page} page
 * @param {Record<string, string>} labels
 */
export function fillSheets(page, labels) {
  setText(byId("rules-title"), `Cabo: ${page.rulesName}`);
  resize(byId("rules"), page.rules.length, () => make("div", "", make("dt", ""), make("dd", ""))).forEach(
    (pair, n) => page.rules[n].forEach((text, part) => setText(pair.children[part], text)),
  );
  fillList(byId("log"), page.log.map((line) => ["", line]));
  fillList(byId("chat"), page.chat);
  if (page.screen !== "table") return;
  setText(byId("scores-tally"), page.tally);
  setText(byId("scores-title"), page.situation === "over" ? page.prompt : labels.scores);
  byId("scores").replaceChildren(
    ...page.scores.map((cells, y) =>
      make("tr", "", ...cells.map((cell, x) => make(x && y ? "td" : "th", "", make("span", "", cell)))),
    ),
  );
}

/**
 * Put a host's actions into the menu: a button for each, or a list if it asks something.
 * @param {Page["actions"]} actions
 * @param {(action: string, subject: string) => void} act
 */
export function fillActions(actions, act) {
  const controls = actions.map(([action, label, answers]) => {
    const options = answers.map(([answer, text]) => new Option(text, answer));
    const control = /** @type {HTMLButtonElement | HTMLSelectElement} */ (
      answers.length ? make("select", "", new Option(label, ""), ...options) : make("button", "", label)
    );
    control.setAttribute("aria-label", label);
    control.classList.toggle("main", action === "start");
    control[answers.length ? "onchange" : "onclick"] = () => {
      act(action, control.value);
      control.value = "";
      closeSheets();
    };
    return control;
  });
  byId("actions").replaceChildren(...controls);
}

/**
 * @param {HTMLElement} list
 * @param {string[][]} lines Who said each, if anybody, and its text.
 */
function fillList(list, lines) {
  const before = list.textContent;
  resize(list, lines.length, () => make("li", "", make("b", ""), make("span", ""))).forEach((item, n) =>
    lines[n].forEach((text, part) => setText(item.children[part], text)),
  );
  if (list.textContent !== before) list.scrollTop = list.scrollHeight;
}
