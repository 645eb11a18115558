// What this browser remembers. Where storage is refused, it lasts as long as the page.

/** @type {Map<string, string>} */
const spare = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`cabo-${key}`) ?? spare.get(key) ?? "";
  } catch {
    return spare.get(key) ?? "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function keep(key, value) {
  spare.set(key, value);
  try {
    localStorage.setItem(`cabo-${key}`, value);
  } catch {
    // The spare has it.
  }
}

/** What holds this browser's seat. */
export function secret() {
  if (!/^[0-9a-f]{32}$/.test(recall("secret"))) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    keep("secret", Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall("secret");
}
