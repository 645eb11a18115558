// Building and updating elements. Text is only ever set as text.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves an unchanged text alone, or a screen reader would say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives a parent that many children. Those that stay keep the focus, and a tap that is under way.
 * @template {HTMLElement} Child
 * @param {Element} parent
 * @param {number} count
 * @param {(index: number) => Child} create
 * @returns {Child[]}
 */
export function resize(parent, count, create) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(create(parent.children.length));
  return /** @type {Child[]} */ ([...parent.children]);
}

/**
 * @param {string} template
 * @param {Record<string, string | number>} facts
 */
export function fill(template, facts) {
  return template.replace(/\{(\w+)\}/g, (_, key) => String(facts[key]));
}

/** @typedef {{x: number, y: number, w: number, h: number}} Box */

/** @type {WeakMap<HTMLElement, string>} */
const placed = new WeakMap();

/**
 * Puts an element into a box, measured from its parent's. One that is there already costs nothing.
 * @param {HTMLElement} element
 * @param {Box} box
 * @param {{x: number, y: number}} parent
 * @param {number} [fontSize]
 */
export function place(element, { x, y, w, h }, parent = { x: 0, y: 0 }, fontSize = 0) {
  const [left, top, width, height] = [x - parent.x, y - parent.y, w, h].map(Math.round);
  const font = fontSize ? `font-size:${fontSize.toFixed(1)}px` : "";
  const css = `left:${left}px;top:${top}px;width:${width}px;height:${height}px;${font}`;
  if (placed.get(element) !== css) element.style.cssText = css;
  placed.set(element, css);
}

/**
 * Leaves an unchanged attribute alone, which spares the browser work. Null removes it.
 * @param {Element} element
 * @param {string} name
 * @param {string | null} value
 */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) === value) return;
  if (value === null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number[]>} */
const measured = new Map();

/**
 * The largest font size at which a name fits, but at least 9. Measuring an element would be slower.
 * @param {string} name
 * @param {number} width
 * @param {1 | 2} lines
 * @param {number} most
 */
export function sizeToFit(name, width, lines, most) {
  if (!measured.has(name)) {
    ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
    const wide = (/** @type {string} */ text) => ruler.measureText(text.trim()).width / 100;
    const breaks = [...name.matchAll(/[ -]/g)].map((found) => (found.index ?? 0) + 1);
    const halves = breaks.map((at) => Math.max(wide(name.slice(0, at)), wide(name.slice(at))));
    measured.set(name, [wide(name), Math.min(wide(name), ...halves)]);
  }
  return Math.max(9, Math.floor(2 * Math.min(most, width / (measured.get(name)?.[lines - 1] ?? 1))) / 2);
}
