// The replays in a tournament's report.
import { byId, setText } from "./dom.js";
import { Table } from "./table.js";

/**
 * @typedef {import("./table.js").Picture & {says: string}} Frame
 * @typedef {{title: string, names: string[], frames: Partial<Frame>[]}} Replay
 */

/** @type {{games: Replay[], words: import("./table.js").TableWords}} */
const { games, words } = JSON.parse(byId("replays").textContent ?? "");
const chooser = /** @type {HTMLSelectElement} */ (byId("game"));
const rounds = /** @type {HTMLSelectElement} */ (byId("round"));
const step = /** @type {HTMLInputElement} */ (byId("step"));
const table = new Table(byId("table"));
/** @type {Frame[]} */
let frames = [];

function openGame() {
  // Each frame holds only what has changed since the last.
  let whole = /** @type {Frame} */ ({});
  frames = games[chooser.selectedIndex].frames.map((change) => (whole = { ...whole, ...change }));
  step.max = String(frames.length - 1);
  rounds.replaceChildren(...Array.from({ length: whole.round }, (_, n) => new Option(`Round ${n + 1}`)));
  goTo(0);
}

/**
 * @param {number} index
 * @param {boolean} [isNext]
 */
function goTo(index, isNext = false) {
  step.valueAsNumber = index;
  const frame = frames[step.valueAsNumber];
  rounds.selectedIndex = frame.round - 1;
  setText(byId("says"), frame.says);
  table.draw(frame, games[chooser.selectedIndex], words, isNext && index < frames.length);
}

/** @param {number} by */
const move = (by) => goTo(step.valueAsNumber + by, by === 1);

chooser.append(...games.map((game) => new Option(game.title)));
chooser.onchange = openGame;
rounds.onchange = () => goTo(frames.findIndex((frame) => frame.round === rounds.selectedIndex + 1));
step.oninput = () => goTo(step.valueAsNumber);
byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
byId("end").onclick = () => goTo(frames.length - 1);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !(event.target instanceof Element && event.target.matches("input, .scroll"))) {
    event.preventDefault();
    move(by);
  }
};
openGame();
