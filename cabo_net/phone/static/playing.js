// The table during a game, the lesson or a review: its words, its buttons, and what is heard.
import { byId, make, resize, setAttribute, setText } from "./dom.js";
import { confetti } from "./motion.js";
import { buzz, sound } from "./sound.js";
import { Table } from "./table.js";

/**
 * @typedef {import("./page.js").Page} Page
 * @typedef {import("./table.js").Spot} Spot
 */

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

export class Playing {
  /**
   * @param {(action: string) => void} press
   * @param {(place: import("./table.js").Place, picked: boolean) => void} pick
   */
  constructor(press, pick) {
    this.press = press;
    /** @type {Page | null} */
    this.page = null;
    this.turnEnds = [0, 0];
    /** @param {Spot} spot */
    const onTap = (spot) => {
      if (Array.isArray(spot)) pick(spot, !this.page?.picked.some((each) => String(each) === String(spot)));
      else press(this.page?.piles[spot] ?? "");
    };
    this.table = new Table(byId("table"), { onTap, words: byId("saying"), buttons: byId("buttons") });
    byId("cover").onclick = () => press("go-on");
    byId("hint").onclick = () => press("hint");
    setInterval(() => this.showClock(), 500);
  }

  /**
   * @param {Page} page
   * @param {import("./table.js").TableWords} words
   */
  show(page, words) {
    const last = this.page;
    this.page = page;
    const piles = /** @type {Spot[]} */ (Object.keys(page.piles).filter((pile) => page.piles[pile]));
    const hadFocus = document.activeElement?.closest("#playing, #hint");
    const isNext = last ? page.scene !== last.scene : page.picture.isDealt;
    setAttribute(document.body, "data-situation", page.situation);
    document.body.classList.toggle("watching", page.seat === null);
    setText(byId("heading"), page.heading);
    // A secret, a hint and a half-made move each need the room more than old news does.
    const isBusy = page.situation === "secret" || page.isAdvised || (page.situation === "choosing" && page.isMidTurn);
    setText(byId("news"), isBusy ? "" : page.news);
    setText(byId("told"), page.picture.scores ? page.news : page.told);
    setText(byId("prompt"), page.prompt);
    setText(byId("guide"), page.guide);
    byId("saying").classList.toggle("advised", page.isAdvised);
    byId("saying").classList.toggle("brief", !isBusy && page.situation === "choosing");
    byId("hint").hidden = !page.mayHint;
    this.offer(byId("buttons"), page.buttons);
    this.offer(byId("onward"), page.situation === "over" ? page.buttons : []);
    this.table.draw(page.picture, { ...page, targets: [...page.targets, ...piles] }, words, isNext);
    if (page.clock?.[0] !== this.turnEnds[0]) this.turnEnds = [page.clock?.[0] ?? 0, Date.now() + 1000 * (page.clock?.[1] ?? 0)];
    this.showClock();
    if (last) requestAnimationFrame(() => setTimeout(makeHeard, 10, page, last, isNext)); // The picture comes first.
    // A button that goes takes the focus with it, and a keyboard would have to start from the top.
    if (hadFocus && !document.activeElement?.matches("#playing :enabled, #prompt")) byId("prompt").focus({ preventScroll: true });
  }

  /** Forget the last page, so that the next is not taken to follow from it. */
  clear() {
    this.page = this.table.shown = null;
    byId("hint").hidden = true;
    delete document.body.dataset.situation;
  }

  /**
   * @param {HTMLElement} parent
   * @param {string[][]} buttons
   */
  offer(parent, buttons) {
    resize(parent, buttons.length, (n) => make("button", n ? "" : "main")).forEach((button, n) => {
      const [action, label] = buttons[n];
      setAttribute(button, "data-action", action);
      button.onclick = () => this.press(action);
      setText(button, label);
    });
  }

  showClock() {
    const seconds = Math.max(0, Math.ceil((this.turnEnds[1] - Date.now()) / 1000));
    setText(byId("clock"), this.page?.clock ? `${seconds} s` : "");
  }
}

/**
 * @param {Page} page
 * @param {Page} last
 * @param {boolean} isNext
 */
function makeHeard(page, last, isNext) {
  const { picture } = page;
  if (page.situation === "over" && !["over", "review"].includes(last.situation)) {
    sound("win");
    confetti(document.body);
  } else if (isNext && picture.isCalled) sound("call");
  else if (isNext && picture.scores) sound("reveal");
  else if (isNext && picture.marks.some((mark) => mark[2] === "missed")) sound("miss");
  else if (isNext && (picture.flights.length || picture.isDealt)) sound("card");
  if (page.situation === "choosing" && last.situation !== "choosing" && !page.isMidTurn) {
    sound("turn");
    buzz();
  }
}

// The host answers faster than a finger lifts, so a double tap would hit whatever comes next.
let lastTap = { at: -Infinity, x: 0, y: 0 };
/** @param {MouseEvent} event */
function dropSecondTap(event) {
  if (!event.detail) return; // A key.
  const isNear = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP.pixels;
  if (isNear && event.timeStamp - lastTap.at < DOUBLE_TAP.milliseconds) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  }
}

for (const id of ["playing", "ask-sheet", "backdrop", "onward"]) byId(id).addEventListener("click", dropSecondTap, true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
addEventListener("touchstart", () => {}, { passive: true }); // Without one, iOS shows no :active.
