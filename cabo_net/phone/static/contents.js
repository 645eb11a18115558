// What the sheets hold: the rules, the scores, the log and a host's actions.
import { byId, make, resize, setText } from "./dom.js";
import { choose, closeSheet } from "./sheets.js";
import { newAvatar } from "./table.js";

/** @typedef {import("./page.js").Page} Page */

/**
 * Fills a sheet. Only the one that is open is kept up to date, so that a move costs little.
 * @param {string | undefined} name
 * @param {Page} page
 * @param {Record<string, string>} labels
 */
export function fillSheet(name, page, labels) {
  if (name === "rules") {
    setText(byId("rules-title"), `Cabo: ${page.rulesName}`);
    resize(byId("rules"), page.rules.length, () => make("div", "", make("dt", ""), make("dd", ""))).forEach(
      (pair, n) => page.rules[n].forEach((text, part) => setText(pair.children[part], text)),
    );
  } else if (name === "log") {
    fillList(byId("log"), page.log.map((line) => ["", line]));
  } else if (name === "scores" && page.screen === "table") {
    const { totals, winners } = page.picture;
    const ranked = page.names.map((_, seat) => seat);
    ranked.sort((a, b) => totals[a] - totals[b] || Number(winners.includes(b)) - Number(winners.includes(a)));
    setText(byId("scores-title"), winners.length ? page.prompt : labels.scores);
    setText(byId("scores-tally"), page.tally);
    byId("winners").replaceChildren(...winners.map(newAvatar));
    byId("scores").replaceChildren(
      ...ranked.map((seat) => {
        const rounds = make("small", "", page.scores.map((round) => round[seat]).join(" · "));
        const parts = [newAvatar(seat), make("bdi", "", page.names[seat]), rounds, make("strong", "", String(totals[seat]))];
        return make("li", winners.includes(seat) ? "winner" : "", ...parts);
      }),
    );
  }
}

/**
 * Offers a host's actions, each as a button.
 * @param {Page["actions"]} actions
 * @param {(action: string, subject: string) => void} act
 */
export function fillActions(actions, act) {
  const focused = [...byId("actions").children].findIndex((each) => each === document.activeElement);
  const controls = actions.map(([action, label, answers]) => {
    const button = make("button", action === "start" ? "main" : "", label);
    button.onclick = () => {
      if (answers.length) return choose(label, answers, (answer) => act(action, answer));
      closeSheet();
      act(action, "");
    };
    return button;
  });
  byId("actions").replaceChildren(...controls);
  controls[focused]?.focus();
}

/**
 * @param {HTMLElement} list
 * @param {string[][]} lines Who said each, if anybody, its text, and any class.
 */
export function fillList(list, lines) {
  const before = list.textContent;
  resize(list, lines.length, () => make("li", "", make("b", ""), make("span", ""))).forEach((item, n) => {
    const [who, text, look = ""] = lines[n];
    setText(item.children[0], who);
    setText(item.children[1], text);
    item.className = look;
  });
  if (list.textContent !== before) list.scrollTop = list.scrollHeight;
}
