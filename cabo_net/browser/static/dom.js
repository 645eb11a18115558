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
