// Draws a table, live or replayed. It knows no rule: it is given each picture whole.
import { fill, make, resize, setText } from "./dom.js";

/**
 * @typedef {[number, number]} Place A seat and a slot.
 * @typedef {"deck" | "discard" | "hand"} Pile
 * @typedef {Place | Pile} Spot
 * @typedef {[number | null, number]} Face A value if it can be seen, and whether it lies face up.
 *
 * @typedef {object} Picture
 * @property {number} round
 * @property {Face[][]} rows
 * @property {number[]} totals
 * @property {number[] | null} scores At the end of a round.
 * @property {number | null} caller
 * @property {number | null} toMove
 * @property {number} deck
 * @property {number | null} top
 * @property {Face | null} hand
 * @property {[number, number, string][]} marks
 * @property {Pile[]} hinted
 * @property {[Spot, Spot][]} flights
 *
 * @typedef {Record<Pile | "empty" | "hidden" | "you" | "slot" | "total" | "scores", string>
 *   & {powers: Record<number, string>}} TableWords
 *
 * @typedef {object} Company What the person at this screen adds to a picture.
 * @property {string[]} names
 * @property {number | null} [seat]
 * @property {string[]} [notes]
 * @property {Spot[]} [targets] What can be tapped.
 * @property {Place[]} [picked]
 */

/** @type {Pile[]} */
const PILES = ["deck", "discard", "hand"];
/** @type {Record<string, string>} */
const SIGNS = { seen: "◉", new: "▼", swapped: "↔", missed: "×", hinted: "★" };
const CARDS_A_LINE = 5;
const FLIGHT = { duration: 450, easing: "cubic-bezier(.3, .7, .3, 1)" };

export class Table {
  /**
   * @param {HTMLElement} root
   * @param {(spot: Spot) => void} [onTap]
   */
  constructor(root, onTap) {
    this.root = root;
    this.onTap = onTap;
    this.others = make("div", "others");
    this.piles = make("div", "piles");
    this.own = make("div", "own");
    /** @type {Map<string, HTMLElement>} */
    this.cards = new Map();
    root.classList.add("table");
    root.replaceChildren(this.others, this.piles, this.own);
  }

  /**
   * @param {Picture} picture
   * @param {Company} company
   * @param {TableWords} words
   * @param {boolean} isNext Whether it follows the last picture, so that its cards should fly.
   */
  draw(picture, company, words, isNext) {
    const origins = picture.flights.map(([from]) => this.cards.get(String(from))?.getBoundingClientRect());
    const { names, seat = null } = company;
    const clockwise = names.map((_, step) => ((seat ?? -1) + 1 + step) % names.length);
    this.cards.clear();
    // How many lines of cards must fit: one above the other, or on a wide screen two abreast.
    const wrapped = picture.rows.map((row) => Math.floor((row.length - 1) / CARDS_A_LINE));
    const bands = Math.ceil((names.length + (seat === null ? 0 : 1)) / 2) + Math.max(0, ...wrapped);
    this.root.style.setProperty("--lines", String(wrapped.reduce((a, b) => a + b, names.length)));
    this.root.style.setProperty("--bands", String(bands));
    this.root.classList.toggle("ended", Boolean(picture.scores));
    this.drawSeats(this.others, clockwise.filter((each) => each !== seat), picture, company, words);
    this.drawSeats(this.own, seat === null ? [] : [seat], picture, company, words);
    this.drawPiles(picture, company, words);
    if (isNext && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.animate(picture, origins);
    }
  }

  /**
   * @param {HTMLElement} parent
   * @param {number[]} seats
   * @param {Picture} picture
   * @param {Company} company
   * @param {TableWords} words
   */
  drawSeats(parent, seats, picture, company, words) {
    const boxes = resize(parent, seats.length, () => {
      const player = make("div", "player", make("b", ""), make("span", ""), make("i", ""));
      const box = make("div", "seat", player, make("div", "row"));
      box.setAttribute("role", "group");
      return box;
    });
    seats.forEach((seat, index) => {
      const box = boxes[index];
      const [player, row] = box.children;
      const [name, total, note] = player.children;
      const faces = picture.rows[seat];
      const sum = faces.reduce((all, [value]) => all + (value ?? 0), 0);
      const title = company.names[seat] + (seat === company.seat ? ` (${words.you})` : "");
      const called = seat === picture.caller ? "CABO!" : "";
      const scored = picture.scores && fill(words.scores, { sum, points: picture.scores[seat] });
      box.setAttribute("aria-label", title);
      box.classList.toggle("moving", seat === picture.toMove);
      box.classList.toggle("caller", Boolean(called));
      setText(name, title);
      setText(total, fill(words.total, { points: picture.totals[seat] }));
      setText(note, scored || [called, company.notes?.[seat]].filter(Boolean).join(" "));
      resize(row, faces.length, () => this.newCard()).forEach((card, slot) => {
        const mark = picture.marks.find(([s, n]) => s === seat && n === slot)?.[2];
        const label = `${company.names[seat]}, ${fill(words.slot, { number: slot + 1 })}`;
        card.dataset.slot = String(slot + 1);
        this.drawCard(card, [seat, slot], faces[slot], label, mark, company, words);
      });
    });
  }

  /**
   * @param {Picture} picture
   * @param {Company} company
   * @param {TableWords} words
   */
  drawPiles(picture, company, words) {
    /** @type {Record<Pile, Face | null>} */
    const faces = {
      deck: picture.deck ? [null, 0] : null,
      discard: picture.top === null ? null : [picture.top, 1],
      hand: picture.hand,
    };
    const boxes = resize(this.piles, PILES.length, (index) =>
      make("div", `pile ${PILES[index]}`, this.newCard(), make("span", "")),
    );
    PILES.forEach((pile, index) => {
      const [card, label] = /** @type {HTMLElement[]} */ ([...boxes[index].children]);
      const name = pile === "deck" ? `${words.deck} ${picture.deck}` : words[pile];
      boxes[index].classList.toggle("unused", pile === "hand" && !picture.hand);
      setText(label, name);
      this.drawCard(card, pile, faces[pile], name, picture.hinted.includes(pile) ? "hinted" : undefined, company, words);
    });
  }

  newCard() {
    // The face flies and the card stays, so that nothing moves from under a finger.
    const face = make("span", "face", make("b", ""), make("small", ""));
    if (!this.onTap) {
      const card = make("div", "card", face);
      card.setAttribute("role", "img");
      return card;
    }
    const card = make("button", "card", face);
    card.onclick = () => this.onTap?.(JSON.parse(card.dataset.spot ?? ""));
    return card;
  }

  /**
   * @param {HTMLElement} card
   * @param {Spot} spot
   * @param {Face | null} face
   * @param {string} label
   * @param {string | undefined} mark
   * @param {Company} company
   * @param {TableWords} words
   */
  drawCard(card, spot, face, label, mark, company, words) {
    /** @param {Spot[] | undefined} spots */
    const isIn = (spots) => Boolean(spots?.some((each) => String(each) === String(spot)));
    const value = face?.[0] ?? null;
    const look = !face ? "none" : value === null ? "back" : face[1] ? "up" : "known";
    const tone = value === null ? "" : value <= 4 ? "low" : value >= 10 ? "high" : "";
    const [number, power] = card.children[0].children;
    const [isTarget, isPicked] = [isIn(company.targets), isIn(company.picked)];
    card.className = `card ${look} ${tone} ${mark ?? ""}`;
    card.classList.toggle("picked", isPicked);
    card.dataset.spot = JSON.stringify(spot);
    card.dataset.sign = isPicked ? "✓" : (SIGNS[mark ?? ""] ?? "");
    card.setAttribute("aria-label", `${label}: ${face ? (value ?? words.hidden) : words.empty}`);
    setText(number, String(value ?? ""));
    setText(power, words.powers[value ?? 0] ?? "");
    if (card instanceof HTMLButtonElement) {
      card.disabled = !isTarget;
      card.ariaPressed = isTarget && Array.isArray(spot) ? String(isPicked) : null;
    }
    this.cards.set(String(spot), card);
  }

  /**
   * @param {Picture} picture
   * @param {(DOMRect | undefined)[]} origins Where each flight began.
   */
  animate(picture, origins) {
    picture.flights.forEach(([, to], index) => {
      const [card, from] = [this.cards.get(String(to)), origins[index]];
      if (!card || !from || (picture.scores && !Array.isArray(to))) return;
      // A copy flies above everything, because a row that scrolls would cut the card off.
      const end = card.getBoundingClientRect();
      const ghost = make("div", `${card.className} flying`, card.children[0].cloneNode(true));
      ghost.ariaHidden = "true";
      ghost.style.cssText = `left:${end.left}px;top:${end.top}px;--w:${end.width}px;--h:${end.height}px`;
      this.root.append(ghost);
      const start = `translate(${from.left - end.left}px, ${from.top - end.top}px)`;
      ghost.animate({ transform: [start, "none"] }, FLIGHT).onfinish = () => ghost.remove();
      card.children[0].animate({ opacity: [0.15, 0.15] }, FLIGHT);
    });
    for (const [seat, slot, mark] of picture.marks) {
      const face = this.cards.get(`${seat},${slot}`)?.children[0];
      if (mark === "missed") face?.animate({ rotate: ["0deg", "-9deg", "9deg", "-5deg", "0deg"] }, FLIGHT);
      if (mark === "seen") face?.animate({ scale: ["0 1", "1 1"] }, 200);
    }
  }
}
