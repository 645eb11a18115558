// The coach's review of a game. The host sends it whole, so it outlasts a table that has closed.

/** @typedef {import("./page.js").Page} Page */

/**
 * Makes the page for one of the coach's remarks.
 * @param {Page} page
 * @param {number} index
 * @param {Record<string, string>} labels
 * @returns {Page}
 */
export function reviewPage(page, index, labels) {
  const remarks = page.review ?? [];
  const { picture, names, seat, played, better } = remarks[index];
  const onward = index + 1 < remarks.length ? ["later", labels.next] : ["end-aside", labels.close];
  return {
    ...page,
    ...{ picture, names, seat, notes: [], targets: [], picked: [], piles: {}, clock: null, scene: -1 },
    ...{ screen: "table", situation: "review", mayHint: false, isAdvised: false },
    ...{ news: played, told: played, prompt: better, guide: "" },
    heading: `${labels.coach} ${index + 1}/${remarks.length}`,
    buttons: index ? [onward, ["earlier", labels.back]] : [onward],
  };
}
