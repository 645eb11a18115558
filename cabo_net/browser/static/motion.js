// How cards move, and the moments that get a banner.
import { make } from "./dom.js";

/** @typedef {import("./dom.js").Box} Box */

const EASING = "cubic-bezier(.3, .6, .3, 1)";
const BANNER_MILLISECONDS = 1700;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Animation[]} */
const underWay = [];

export const mayMove = () => !calm.matches;

/** Puts every card where it is going, so that the next move starts from a table at rest. */
export function settle() {
  for (const animation of underWay.splice(0)) animation.finish();
}

/**
 * Brings a card's face from where it was. The card itself stays, so nothing moves from under a finger.
 * @param {HTMLElement} face
 * @param {Box} from
 * @param {Box} to
 * @param {{duration?: number, delay?: number, bow?: number}} how With `bow`, it is lifted and curves to one side.
 */
export function fly(face, from, to, { duration = 280, delay = 0, bow = 0 } = {}) {
  const [x, y] = [from.x + from.w / 2 - to.x - to.w / 2, from.y + from.h / 2 - to.y - to.h / 2];
  const size = from.w / to.w;
  const steps = [`translate(${x}px, ${y}px) scale(${size})`, "none"];
  if (bow) {
    steps.splice(1, 0, `translate(${x / 2 + y * bow}px, ${y / 2 - x * bow}px) rotate(${60 * bow}deg) scale(${(size + 1) * 0.6})`);
    face.classList.add("lifted");
  }
  const flight = face.animate({ transform: steps }, { duration, delay, easing: EASING, fill: "backwards" });
  flight.onfinish = () => face.classList.remove("lifted");
  underWay.push(flight);
}

/**
 * Turns a card over. While it waits for that, table.css puts a plain back in its place.
 * @param {HTMLElement} face
 * @param {number} delay
 */
export function flip(face, delay) {
  face.parentElement?.classList.toggle("turning", delay > 0);
  const turn = face.animate({ transform: ["scaleX(0)", "none"] }, { duration: 180, delay, fill: "backwards" });
  turn.onfinish = () => face.parentElement?.classList.remove("turning");
  underWay.push(turn);
}

/** @param {HTMLElement} face */
export function shake(face) {
  face.animate({ transform: [0, -9, 9, -6, 4, 0].map((angle) => `rotate(${angle}deg)`) }, { duration: 550, delay: 220 });
}

/**
 * Shows banners over the table, one after the other.
 * @param {HTMLElement} root
 * @param {[string, string, HTMLElement][]} banners Each has a kind, its word, and whom it is about.
 */
export function announce(root, [first, ...later]) {
  if (!first) return;
  root.querySelector(".banner")?.remove();
  const banner = make("div", `banner ${first[0]}`, make("strong", "", first[1]), first[2]);
  banner.setAttribute("aria-hidden", "true"); // The page's words say the same.
  root.append(banner);
  setTimeout(() => {
    if (!banner.parentNode) return;
    banner.remove();
    announce(root, later);
  }, BANNER_MILLISECONDS);
}

/** @param {HTMLElement} root */
export function confetti(root) {
  for (let n = 0; n < 36 && mayMove(); n++) {
    const piece = make("i", `confetti colour-${n % 6}`);
    piece.style.left = `${(n * 37) % 100}%`;
    root.append(piece);
    const fall = ["translateY(-5vh)", `translate(${(n % 7) * 12 - 36}px, 105vh) rotate(${300 + n * 23}deg)`];
    const timing = { duration: 1700 + (n % 5) * 260, delay: (n % 9) * 110, easing: "ease-in" };
    piece.animate({ transform: fall, opacity: [1, 1] }, timing).onfinish = () => piece.remove();
  }
}
