// Where everything lies on a table of any size. It is arithmetic alone, and touches no element.

/**
 * @typedef {import("./dom.js").Box} Box
 * @typedef {{panel: Box, label: Box, isBeside: boolean, cards: Box[]}} SeatLayout
 *
 * @typedef {object} Needs
 * @property {number} width
 * @property {number} height
 * @property {number[]} rows The number of cards, by seat.
 * @property {number | null} seat The viewer's.
 * @property {boolean} hasWords Whether room is kept for the words and the buttons.
 * @property {boolean} hasButtons
 * @property {boolean} holdsCard Whether the viewer has a card in hand.
 * @property {boolean} isEnded
 */

const TALL = 1.4; // A card's height for its width. In a crowded row it may be square.
const TOUCH = 46;
const GAP = 4;

/** @type {(x: number, y: number, w: number, h: number) => Box} */
const box = (x, y, w, h) => ({ x, y, w, h });
/** @type {(least: number, wanted: number, most: number) => number} */
const between = (least, wanted, most) => Math.max(least, Math.min(wanted, most));
/** @type {(all: Box, by: number) => Box} */
const inside = (all, by) => box(all.x + by, all.y + by, all.w - 2 * by, all.h - 2 * by);

/**
 * @template Each
 * @param {Each[]} choices
 * @param {(each: Each) => number} merit
 */
const best = (choices, merit) => choices.reduce((a, b) => (merit(b) > merit(a) + 0.01 ? b : a));

/** @param {Box} card A card's worth is its size, but most of all that a finger can hit it. */
const worth = (card) => Math.sqrt(card.w * card.h) + 3 * Math.min(card.w, card.h, 44);

/**
 * Cuts a box into bands of these heights.
 * @param {Box} all
 * @param {number[]} heights
 */
function bands(all, heights) {
  let y = all.y;
  return heights.map((h) => box(all.x, (y += h) - h, all.w, h));
}

/**
 * The largest cards that fit, in up to three lines. A short row keeps the cards of a row of four.
 * @param {Box} room
 * @param {number} count
 */
function cardsIn(room, count) {
  const ways = [1, 2, 3].slice(0, count > 6 ? 3 : 1).map((lines) => {
    const across = Math.ceil(count / lines);
    const high = room.h / lines;
    const w = Math.min(room.w / Math.max(4, across), Math.max(high / TALL, Math.min(high, TOUCH)));
    const h = Math.min(high, w * TALL);
    const [x, y] = [room.x + (room.w - across * w) / 2, room.y + (room.h - lines * h) / 2];
    return Array.from({ length: count }, (_, n) => box(x + (n % across) * w, y + Math.floor(n / across) * h, w, h));
  });
  return best(ways, (cards) => worth(cards[0]));
}

/**
 * @param {Box} cell
 * @param {number} count
 * @param {boolean} isBeside Whether the name stands beside the cards, or above them.
 * @returns {SeatLayout}
 */
function seatIn(cell, count, isBeside) {
  if (isBeside) {
    const w = between(86, cell.w - Math.max(4, count) * Math.max(TOUCH, cell.h / TALL), cell.w * 0.42);
    const cards = cardsIn(box(cell.x + w, cell.y, cell.w - w, cell.h), count);
    return { panel: cell, label: box(cell.x, cell.y, w, cell.h), isBeside, cards };
  }
  const edge = cell.h > 90 ? GAP : 0;
  const h = between(17, Math.min(cell.h * 0.2, cell.w * 0.11), 64);
  const cards = cardsIn(inside(box(cell.x, cell.y + h, cell.w, cell.h - h), edge), count);
  // The panel closes in on its cards.
  const [first, last] = [cards[0], cards[count - 1]];
  const w = Math.min(cell.w, Math.max(cell.x + cell.w - first.x - (first.x - cell.x), 4 * first.w, 11 * h) + 2 * edge);
  const spare = (cell.h - h - 2 * edge - (last.y + last.h - first.y)) / 2;
  const panel = box(cell.x + (cell.w - w) / 2, cell.y + spare, w, cell.h - 2 * spare);
  return { panel, label: box(panel.x, panel.y + edge / 2, w, h), isBeside, cards };
}

/**
 * Seats several players in whichever grid gives them the largest cards.
 * @param {Box} room
 * @param {number[]} counts
 */
function seatsIn(room, counts) {
  /** @type {(columns: number, isBeside: boolean, lengths: number[]) => SeatLayout[]} */
  const grid = (columns, isBeside, lengths) => {
    const [w, h] = [room.w / columns, room.h / Math.ceil(counts.length / columns)];
    return lengths.map((count, n) => {
      const line = Math.floor(n / columns);
      const indent = (columns - Math.min(columns, counts.length - line * columns)) / 2;
      const cell = box(room.x + ((n % columns) + indent) * w, room.y + line * h, w, h);
      return seatIn(inside(cell, between(0, Math.min(h - TOUCH, w - 176) / 6, 3)), count, isBeside);
    });
  };
  const longest = counts.map(() => between(4, Math.max(...counts), 6));
  /** @type {[number, boolean][]} */
  const ways = [[1, false], [2, false], [3, false], [1, true]];
  const [columns, isBeside] = best(ways, (way) => worth(grid(...way, longest)[0].cards[0]) - (way[1] ? 8 : 0));
  return grid(columns, isBeside, counts);
}

/**
 * The piles, the card in hand and the buttons. One's own drawn card takes the very centre.
 * @param {Box} band
 * @param {Needs} needs
 */
function centreIn(band, needs) {
  const w = Math.min(band.w, Math.max(360, band.h * 3.2));
  const [left, middle] = [band.x + (band.w - w) / 2, band.y + band.h / 2];
  /** @type {(x: number, wide: number, rise?: number) => Box} */
  const card = (x, wide, rise = 8) => box(x, middle - rise - (wide * TALL) / 2, wide, wide * TALL);
  /** @param {number} x */
  const buttons = (x) => box(x + GAP, band.y + 2, left + w - x - GAP, band.h - 4);
  if (needs.holdsCard) {
    const big = Math.min(band.h / TALL, w * 0.33);
    const small = between(44, w * 0.125, (band.h - 20) / TALL);
    const x = Math.max(left + 2 * small + GAP, band.h < 144 ? 0 : left + (w - big) / 2 - w * 0.03);
    return { deck: card(left, small), discard: card(left + small, small), hand: card(x, big, 0), buttons: buttons(x + big) };
  }
  const wide = Math.min((band.h - 20) / TALL, w * 0.245);
  const x = needs.hasButtons ? left + GAP : left + w / 2 - wide;
  const [deck, discard, hand] = [0, 1, 2.02].map((n) => card(x + n * wide, wide));
  return { deck, discard, hand, buttons: buttons(x + 2 * wide + GAP) };
}

/**
 * Shares a height among the others' rows, the words, the centre and one's own row.
 * @param {Needs} needs
 * @param {number} others
 */
function portraitHeights({ width, height, seat, hasWords }, others) {
  const fullRow = (width / 4) * TALL + 34;
  let words = hasWords ? between(78, height * 0.15, 124) : 0;
  let centre = between(96, height * 0.21, 170);
  let own = seat === null ? 0 : Math.min(fullRow, height * 0.25);
  const lack = others * TOUCH - (height - words - centre - own);
  if (lack > 0) {
    own = own && Math.max(80, own - lack);
    centre = between(96, height - words - own - others * TOUCH, centre);
  }
  const rest = height - words - centre - own;
  const spare = Math.max(0, rest - Math.min(others * fullRow, Math.max(others * 150, own * 0.95)));
  [words, centre] = hasWords ? [words + spare * 0.4, centre + spare * 0.6] : [0, centre + spare];
  return [rest - spare, words, centre, own];
}

/**
 * List the seats in order of play, with the player's own last.
 * @param {number} count
 * @param {number | null} seat
 */
export function seatsAfter(count, seat) {
  return Array.from({ length: count }, (_, step) => ((seat ?? -1) + 1 + step) % count);
}

/** @param {Needs} needs */
export function layOut(needs) {
  const { width, height, rows, seat } = needs;
  const all = box(GAP, 0, width - 2 * GAP, height);
  const clockwise = seatsAfter(rows.length, seat);
  const others = clockwise.filter((each) => each !== seat);
  /** @type {SeatLayout[]} */
  const seats = [];
  /** @type {(room: Box, who: number[]) => void} */
  const inGrid = (room, who) => seatsIn(room, who.map((each) => rows[each])).forEach((made, n) => (seats[who[n]] = made));
  let words, centre;
  const isRoom = width >= 700 && height >= 440 && width > height;
  if (isRoom) {
    // Clockwise around the table, with the viewer in the middle of the near side.
    const near = seat === null ? Math.floor(rows.length / 2) : rows.length > 4 ? 3 : 1;
    const flank = near === 3 && seat !== null;
    const far = flank ? others.slice(1, -1) : clockwise.slice(0, rows.length - near);
    const close = flank ? [others[0], seat, others[others.length - 1]] : clockwise.slice(-near).reverse();
    const shares = needs.hasWords ? [0.28, 0.15, 0.27, 0.3] : [0.34, 0, 0.32, 0.34];
    const parts = bands(inside(all, 8), shares.map((share) => share * (height - 16)));
    for (const [band, who] of /** @type {[Box, number[]][]} */ ([[parts[0], far], [parts[3], close]])) {
      const w = band.w / who.length;
      who.forEach((each, n) => (seats[each] = seatIn(inside(box(band.x + n * w, band.y, w, band.h), 6), rows[each], false)));
    }
    [words, centre] = [box(width * 0.18, parts[1].y, width * 0.64, parts[1].h), parts[2]];
  } else if (width > height * 1.3) {
    const w = Math.max(width / 2, Math.min(320, width * 0.55));
    const own = seat === null ? 0 : between(80, height * 0.38, (w / 4) * TALL + 30);
    const said = needs.hasWords ? Math.max(60, (height - own) * 0.42) : 0;
    const parts = bands(box(width - w, 0, w - GAP, height), [said, height - own - said, own]);
    inGrid(box(GAP, 0, width - w - 2 * GAP, height), others);
    if (seat !== null) seats[seat] = seatIn(inside(parts[2], 1), rows[seat], false);
    [words, centre] = parts;
  } else {
    const parts = bands(all, portraitHeights(needs, others.length));
    inGrid(parts[0], others);
    if (seat !== null) seats[seat] = seatIn(inside(parts[3], 1), rows[seat], false);
    [words, centre] = [parts[1], parts[2]];
  }
  const piles = centreIn(centre, needs);
  if (needs.isEnded) {
    // The piles are gone, and the words take their room.
    const [w, h] = [Math.min(centre.w, isRoom ? 640 : 420), needs.hasButtons ? between(52, centre.h * 0.4, 80) : 0];
    piles.buttons = box(centre.x + (centre.w - w) / 2, centre.y + centre.h - h, w, h);
    words = box(words.x, words.y, words.w, words.h + centre.h - h);
  }
  return { seats, piles, words, isRoom };
}
