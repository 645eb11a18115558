// The pictures: a face for each value, the back of a card, and the players' avatars.
// The cards show a cape's weather. The sea rises with the value, so they read without colour too.
import { make } from "./dom.js";

/**
 * Parses one of the drawings below. Copies of it are cheaper to paint than a background image.
 * @param {string} className
 * @param {string} size
 * @param {string} shapes
 */
function drawing(className, size, shapes) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" class="${className}" aria-hidden="true" ${size}>${shapes}</svg>`;
  return document.adoptNode(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}

const copies = (/** @type {Node[]} */ drawings) => drawings.map((each) => each.cloneNode(true));
const scene = (/** @type {string} */ shapes) => drawing("scene", 'viewBox="0 0 100 140" preserveAspectRatio="none"', shapes);
const emblem = (/** @type {string} */ shapes) => drawing("emblem", 'viewBox="0 0 60 60"', shapes);

const INK = "#1b2b3a";
const CREAM = "#fffaf0";
const GOLD = "#ffc94a";
const RED = "#e2503f";

const EYE = `<path d="M3 30Q30 0 57 30Q30 60 3 30Z" fill="${CREAM}"/><circle cx="30" cy="30" r="11" fill="#3d9be0"/>
  <circle cx="30" cy="30" r="4" fill="${INK}"/><path d="M30 8V3M14 13l-3-5M46 13l3-5" stroke="${CREAM}"/>`;
const SPYGLASS = `<g transform="rotate(-28 30 30)"><path d="M1 26h15v8H1z" fill="${CREAM}"/><path d="M15 23h18v14H15z" fill="${GOLD}"/>
  <path d="M32 20h19v20H32z" fill="${RED}"/><rect x="50" y="17" width="8" height="26" rx="3" fill="${CREAM}"/></g>`;
const ARROWS = `<path d="M6 13h30V4l20 14-20 14v-9H6z" fill="${CREAM}"/><path d="M54 37H24v-9L4 42l20 14v-9h30z" fill="${GOLD}"/>`;

/** By value: the sky, the sea and the emblem. */
const SCENES = [
  ["#fff6cf", "#f4c85a", `<path d="M30 3v8M30 49v8M3 30h8M49 30h8M11 11l6 6M43 43l6 6M11 49l6-6M43 17l6-6"/><circle cx="30" cy="30" r="13" fill="${GOLD}"/>`],
  ["#eefbd9", "#8fd18a", `<path d="M30 4v38H9z" fill="${CREAM}"/><path d="M35 13l17 29H35z" fill="${RED}"/><path d="M6 47h48l-9 10H15z" fill="${GOLD}"/>`],
  ["#dff9e6", "#5cc79a", `<path d="M23 55L4 28Q8 7 30 7T56 28L37 55z" fill="#ffc9b8"/><path d="M30 54V9M26 53L15 14M34 53l11-39" fill="none"/>`],
  ["#d9f7f0", "#3fbdb0", `<path d="M42 30l15-13v26z" fill="${RED}"/><path d="M3 30Q24 2 46 30Q24 58 3 30z" fill="${GOLD}"/><path d="M25 19q6 11 0 22" fill="none"/><circle cx="15" cy="28" r="1.5" fill="${INK}"/>`],
  ["#d8f3fa", "#37acc9", `<path d="M30 4l8 18 19 2-14 13 4 19-17-10-17 10 4-19L3 24l19-2z" fill="#ff9662"/><path d="M30 22v.1M40 30v.1M36 40v.1M24 40v.1M20 30v.1" stroke="${CREAM}" stroke-width="4"/>`],
  ["#dbecfd", "#3d95d6", `<circle cx="30" cy="30" r="19" fill="none" stroke-width="17"/><circle cx="30" cy="30" r="19" fill="none" stroke="${CREAM}" stroke-width="12"/><circle cx="30" cy="30" r="19" fill="none" stroke="${RED}" stroke-width="12" stroke-dasharray="14.92" stroke-linecap="butt"/>`],
  ["#dfe6fd", "#4a7fd6", `<g fill="none"><path d="M30 16v38M20 23h20M9 38q4 16 21 16t21-16" stroke-width="10"/><circle cx="30" cy="10" r="5" stroke-width="9"/><g stroke="${CREAM}" stroke-width="5"><path d="M30 16v38M20 23h20M9 38q4 16 21 16t21-16"/><circle cx="30" cy="10" r="5" stroke-width="4"/></g></g>`],
  ["#e5e1fd", "#6468d0", EYE],
  ["#ebdefb", "#7a5cc7", EYE],
  ["#f5dcf8", "#9a4fb8", SPYGLASS],
  ["#fbdcf0", "#b2459b", SPYGLASS],
  ["#ffdde3", "#c63f6c", ARROWS],
  ["#ffddd6", "#cc3f45", ARROWS],
  ["#ffd2bd", "#862338", `<path d="M14 32a10 10 0 010-20 15 15 0 0128-1 11 11 0 014 21z" fill="#c9ced8"/><path d="M31 22L20 42h9l-4 16 18-23H33l6-13z" fill="${GOLD}"/>`],
];

const FACES = SCENES.map(([sky, sea, shapes], value) => {
  const [level, swell] = [122 - value * 4.3, 3 + value * 0.55];
  /** @param {number} x @param {number} y */
  const wave = (x, y) => `M${x} ${y}q12.5 ${-swell} 25 0t25 0 25 0 25 0 25 0V140H${x}z`;
  const water = `<path d="${wave(-20, level - 6)}" fill="${sea}" opacity=".4"/><path d="${wave(-2, level)}" fill="${sea}"/>`;
  const outlined = `<g stroke="${INK}" stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round">${shapes}</g>`;
  return [scene(`<path d="M0 0h100v140H0z" fill="${sky}"/>${water}`), emblem(outlined)];
});

/** A point far out from the middle of the back, by twenty-fourths of a turn. */
const far = (/** @type {number} */ n) => [50 + 99 * Math.sin((n * Math.PI) / 12), 70 + 99 * Math.cos((n * Math.PI) / 12)].map(Math.round);
const RAYS = Array.from({ length: 12 }, (_, n) => `M50 70L${far(2 * n - 0.5)} ${far(2 * n + 0.5)}z`);
const BACK = [
  scene(`<path d="M0 0h100v140H0z" fill="#1d3b72"/><path d="${RAYS.join("")}" fill="#2a5096"/>`),
  emblem(`<circle cx="30" cy="30" r="28" fill="#12264a" stroke="${GOLD}" stroke-width="2"/><path d="M30 18L6 17l3-6zM30 18l24-1-3-6zM26 15h8v6h-8z" fill="${GOLD}"/>
    <path d="M25 23h10l4 27H21z" fill="${CREAM}"/><path d="M24 29h12l.9 6H23.1zM22.3 41h15.4l.9 6H21.4zM24 15l6-7 6 7zM23 21h14v2.5H23z" fill="${RED}"/>
    <path d="M13 50q4-4 8.5 0t8.5 0 8.5 0 8.5 0q-17 14-34 0z" fill="#4fb3d9"/>`),
];

const EYES = `<path d="M15 21v1M25 21v1" stroke="${INK}" stroke-width="3" stroke-linecap="round"/>`;
/** By seat: a fox, a whale, a frog, an owl, a cat and a bear. */
const AVATARS = [
  `<path d="M8 7l9 6h6l9-6 1 15-13 12L7 22z" fill="#f47b35"/><path d="M7 22q9 0 13 9 4-9 13-9L20 34z" fill="${CREAM}"/>${EYES}<circle cx="20" cy="31" r="2.2" fill="${INK}"/>`,
  `<path d="M20 13V8q-2-4-5-1M20 8q2-4 5-1" fill="none" stroke="${CREAM}" stroke-width="2" stroke-linecap="round"/><ellipse cx="20" cy="24" rx="15" ry="11" fill="#2f7fd0"/><path d="M6 27q14 5 28 0-4 8-14 8T6 27z" fill="${CREAM}"/>${EYES}`,
  `<g fill="#3b9c48"><ellipse cx="20" cy="24" rx="14" ry="10"/><circle cx="13" cy="14" r="6"/><circle cx="27" cy="14" r="6"/></g><path d="M13 14v.1M27 14v.1" stroke="${CREAM}" stroke-width="8" stroke-linecap="round"/><g fill="none" stroke="${INK}" stroke-linecap="round"><path d="M13 14v.1M27 14v.1" stroke-width="4"/><path d="M12 24q8 7 16 0" stroke-width="2"/></g>`,
  `<path d="M8 7l7 4h10l7-4v16q0 12-12 12T8 23z" fill="#7550c2"/><path d="M14.5 21v.1M25.5 21v.1" stroke="${CREAM}" stroke-width="11" stroke-linecap="round"/>${EYES}<path d="M17.5 25h5L20 30z" fill="${GOLD}"/>`,
  `<path d="M8 7l8 6h8l8-6 1 17q-2 10-13 10T7 24z" fill="${CREAM}"/><path d="M10 11l4 3-4 3zM30 11l-4 3 4 3zM17.5 25h5L20 28z" fill="#ee6f9c"/>${EYES}<path d="M4 25l8 1M5 30l7-2M36 25l-8 1M35 30l-7-2" stroke="${INK}"/>`,
  `<g fill="#8d5a34"><circle cx="20" cy="22" r="13"/><circle cx="10" cy="11" r="5"/><circle cx="30" cy="11" r="5"/></g><ellipse cx="20" cy="28" rx="6" ry="5" fill="#f0d2a8"/>${EYES}<ellipse cx="20" cy="26.5" rx="2.6" ry="2" fill="${INK}"/>`,
].map((shapes) => drawing("", 'viewBox="0 0 40 40"', shapes));

/**
 * Shows a value on a card's face, or with null its back.
 * @param {HTMLElement} face
 * @param {number | null} value
 * @param {string} [power]
 */
export function paintFace(face, value, power = "") {
  const key = `${value} ${power}`;
  if (face.dataset.shows === key) return;
  face.dataset.shows = key;
  // The back stays under the front, so that a new deal has nothing to build.
  if (!face.firstChild) face.append(make("span", "reverse", ...copies(BACK)));
  face.children[1]?.remove();
  if (value !== null) face.append(make("span", "front", ...copies(FACES[value]), make("b", "", String(value)), make("small", "", power)));
}

/**
 * @param {HTMLElement} element
 * @param {number} seat
 */
export function paintAvatar(element, seat) {
  if (element.dataset.seat === String(seat)) return;
  element.dataset.seat = String(seat);
  element.replaceChildren(AVATARS[seat].cloneNode(true));
}
