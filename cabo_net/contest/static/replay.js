// The replays in a tournament's report and on a league's private pages.
import { byId, setText } from "./dom.js";
import { Table } from "./table.js";

/**
 * @typedef {import("./table.js").Picture & {move: number, says: string, printed: string, advice: string}} Frame
 * @typedef {{number: number, title: string, names: string[], seat: number | null, forfeits: string, frames: Partial<Frame>[]}} Replay
 */

/** @type {{games: Replay[], words: import("./table.js").TableWords}} */
const { games, words } = JSON.parse(byId("replays").textContent ?? "");
const chooser = /** @type {HTMLSelectElement} */ (byId("game"));
const rounds = /** @type {HTMLSelectElement} */ (byId("round"));
const step = /** @type {HTMLInputElement} */ (byId("step"));
const table = new Table(byId("table"));
/** @type {Frame[]} */
let frames = [];

/** @param {number} index */
function openGame(index) {
  // Each frame holds only what has changed since the last.
  let whole = /** @type {Frame} */ ({});
  chooser.selectedIndex = index;
  frames = games[index].frames.map((change) => (whole = { ...whole, ...change }));
  step.max = String(frames.length - 1);
  rounds.replaceChildren(...Array.from({ length: whole.round }, (_, n) => new Option(`Round ${n + 1}`)));
  setText(byId("forfeits"), games[index].forfeits);
  byId("costly").hidden = !frames.some((frame) => frame.advice);
}

/**
 * @param {number} index
 * @param {boolean} [isNext]
 */
function draw(index, isNext = false) {
  step.valueAsNumber = index;
  const frame = frames[step.valueAsNumber];
  rounds.selectedIndex = frame.round - 1;
  setText(byId("says"), frame.move ? `${frame.move}. ${frame.says}` : frame.says);
  setText(byId("advice"), frame.advice);
  setText(byId("printed"), frame.printed);
  table.draw(frame, games[chooser.selectedIndex], words, isNext && index < frames.length);
}

// The history holds the game and the move, so that Back and a reload return to them.
/**
 * @param {number} index
 * @param {boolean} [isNext]
 */
function goTo(index, isNext = false) {
  draw(index, isNext);
  try {
    history.replaceState({ game: chooser.selectedIndex, frame: step.valueAsNumber }, "");
  } catch {
    // Safari allows only so many a second.
  }
}

function restore() {
  const [, number, move] = location.hash.match(/^#game-(\d+)(?:-move-(\d+))?$/) ?? [];
  const named = games.findIndex((game) => String(game.number) === number);
  const kept = /** @type {{game: number, frame: number} | null} */ (history.state);
  if (!kept && named < 0 && frames.length) return goTo(step.valueAsNumber);
  openGame(kept && games[kept.game] ? kept.game : Math.max(named, 0));
  goTo(kept?.frame ?? Math.max(0, frames.map((frame) => frame.move).lastIndexOf(Number(move))));
  if (!kept && named >= 0) {
    byId("controls").scrollIntoView();
    byId("next").focus({ preventScroll: true });
  }
}

/** @param {number} by */
const move = (by) => goTo(step.valueAsNumber + by, by === 1);

chooser.append(...games.map((game) => new Option(game.title)));
chooser.onchange = () => {
  history.pushState(null, "", `#game-${games[chooser.selectedIndex].number}`);
  openGame(chooser.selectedIndex);
  goTo(0);
};
rounds.onchange = () => goTo(frames.findIndex((frame) => frame.round === rounds.selectedIndex + 1));
step.oninput = () => goTo(step.valueAsNumber);
byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
byId("end").onclick = () => goTo(frames.length - 1);
byId("costly").onclick = () => {
  const costly = frames.flatMap((frame, index) => (frame.advice ? [index] : []));
  goTo(costly.find((index) => index > step.valueAsNumber) ?? costly[0]);
};
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isOwnKey = event.target instanceof Element && event.target.matches("input, .scroll");
  if (by && !isOwnKey && !event.altKey && !event.metaKey) {
    event.preventDefault();
    move(by);
  }
};
// A browser does nothing for a link to the address that it is at already.
for (const link of document.querySelectorAll('a[href^="#game-"]')) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.pushState(null, "", link.getAttribute("href"));
    restore();
  });
}
addEventListener("popstate", restore);
restore();
