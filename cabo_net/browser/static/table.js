// Draws a table, live or replayed. It knows no rule: it is given each picture whole.
import { paintAvatar, paintFace } from "./art.js";
import { fill, make, place, resize, setAttribute, setText, sizeToFit } from "./dom.js";
import { layOut, seatsAfter } from "./layout.js";
import { announce, flip, fly, mayMove, settle, shake } from "./motion.js";

/**
 * @typedef {import("./dom.js").Box} Box
 * @typedef {[number, number]} Place A seat and a slot.
 * @typedef {"deck" | "discard" | "hand"} Pile
 * @typedef {Place | Pile} Spot
 * @typedef {[number | null, number]} Face A value if it can be seen, and whether it lies face up.
 * @typedef {{face: HTMLElement, box: Box, value: number | null | undefined}} Drawn Its value is undefined if no card lies there.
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
 * @property {[Place, Place][]} shifts
 * @property {boolean} isDealt
 * @property {boolean} isCalled
 * @property {number | null} kamikaze
 * @property {number[]} resets
 * @property {number[]} winners
 *
 * @typedef {Record<Pile | "empty" | "hidden" | "you" | "slot" | "total" | "scores" | "called" | "kamikaze" | "reset" | "winner", string>
 *   & {powers: Record<number, string>}} TableWords
 *
 * @typedef {object} Company What the person at this screen adds to a picture.
 * @property {string[]} names
 * @property {number | null} [seat]
 * @property {string[]} [notes]
 * @property {Spot[]} [targets] What can be tapped.
 * @property {Place[]} [picked]
 *
 * @typedef {{onTap: (spot: Spot) => void, words: HTMLElement, buttons: HTMLElement}} Controls
 */

/** @type {Pile[]} */
const PILES = ["deck", "discard", "hand"];
/** @type {Record<string, string>} */
const SIGNS = { seen: "◉", new: "▼", swapped: "⇄", missed: "×", hinted: "★" };

const RUSH_MILLISECONDS = 150; // Nobody can follow moves that come faster.

export const newFace = () => make("span", "face");

/** @param {number} seat */
export function newAvatar(seat) {
  const avatar = make("span", `avatar colour-${seat}`);
  paintAvatar(avatar, seat);
  return avatar;
}

export class Table {
  /**
   * @param {HTMLElement} root Whoever holds it gives it a size.
   * @param {Controls} [controls] A live table's, for which it keeps room.
   */
  constructor(root, controls) {
    this.root = root;
    this.controls = controls;
    this.others = make("div", "others");
    this.piles = make("div", "piles");
    this.own = make("div", "own");
    /** @type {Map<string, Drawn>} */
    this.cards = new Map();
    /** @type {[Picture, Company, TableWords] | null} */
    this.shown = null;
    this.movedAt = -Infinity;
    this.size = { width: 0, height: 0 };
    root.classList.add("table");
    root.replaceChildren(this.others, controls?.words ?? "", this.piles, controls?.buttons ?? "", this.own);
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      this.size = { width, height };
      if (this.shown && width) this.draw(...this.shown, false);
    }).observe(root);
  }

  /**
   * @param {Picture} picture
   * @param {Company} company
   * @param {TableWords} words
   * @param {boolean} isNext Whether it follows the last picture, so that its move should be shown.
   */
  draw(picture, company, words, isNext) {
    const [before, last, seat] = [this.cards, this.shown?.[0], company.seat ?? null];
    this.shown = [picture, company, words];
    this.cards = new Map();
    if (!this.size.width) this.size = { width: this.root.clientWidth, height: this.root.clientHeight };
    const layout = layOut({
      ...this.size,
      seat,
      rows: picture.rows.map((row) => row.length),
      hasWords: Boolean(this.controls),
      hasButtons: Boolean(this.controls?.buttons.children.length),
      holdsCard: Boolean(this.controls && picture.hand && picture.toMove === seat),
      isEnded: Boolean(picture.scores),
    });
    const clockwise = seatsAfter(picture.rows.length, seat);
    this.root.classList.toggle("ended", Boolean(picture.scores));
    this.root.classList.toggle("room", layout.isRoom);
    this.drawSeats(this.others, clockwise.filter((each) => each !== seat), layout.seats);
    this.drawSeats(this.own, seat === null ? [] : [seat], layout.seats);
    this.drawPiles(layout.piles);
    if (this.controls) {
      const { words: said, buttons } = this.controls;
      const [{ width, height }, room] = [this.size, layout.piles.buttons];
      const isLow = room.h < 140; // Then two buttons stand abreast.
      const largest = layout.isRoom && seat === null ? height / 25 : Math.min(height / 34, width / 21, layout.words.h / (layout.isRoom ? 4.6 : 7.5));
      place(said, layout.words, undefined, Math.max(16, largest));
      place(buttons, room, undefined, Math.min(Math.max(15, Math.min(height / 40, width / 22)), room.w / (isLow && buttons.children.length > 2 ? 10.8 : 6)));
      said.classList.toggle("tight", layout.words.h < 96);
      buttons.classList.toggle("low", isLow);
    }
    const isRushed = isNext && performance.now() - this.movedAt < RUSH_MILLISECONDS;
    if (isNext) {
      settle();
      this.movedAt = performance.now();
    }
    if (last && last !== picture && mayMove() && !isRushed) this.animate(before, isNext);
    if (isNext) this.announceMoments();
    else if (last !== picture && last?.round !== picture.round) this.root.querySelector(".banner")?.remove();
  }

  get now() {
    const [picture, company, words] = /** @type {[Picture, Company, TableWords]} */ (this.shown);
    return { picture, company, words };
  }

  /**
   * @param {HTMLElement} parent
   * @param {number[]} seats
   * @param {import("./layout.js").SeatLayout[]} layouts
   */
  drawSeats(parent, seats, layouts) {
    const { picture, company, words } = this.now;
    const panels = resize(parent, seats.length, () => {
      const label = make("div", "player", make("span", "avatar"), make("b", ""), make("i", "tag"), make("span", "total"));
      const panel = make("div", "seat", label, make("div", "row"), make("i", "remark"));
      panel.setAttribute("role", "group");
      return panel;
    });
    seats.forEach((seat, index) => {
      const [panel, layout, faces] = [panels[index], layouts[seat], picture.rows[seat]];
      const [label, row, remark] = /** @type {HTMLElement[]} */ ([...panel.children]);
      const [avatar, name, tag, total] = /** @type {HTMLElement[]} */ ([...label.children]);
      const title = company.names[seat] + (seat === company.seat ? ` (${words.you})` : "");
      const [isCaller, hasWon] = [seat === picture.caller, picture.winners.includes(seat)];
      const sum = faces.reduce((all, [value]) => all + (value ?? 0), 0);
      const facts = [
        fill(words.total, { points: picture.totals[seat] }),
        picture.scores && fill(words.scores, { sum, points: picture.scores[seat] }),
        isCaller && words.called,
        hasWon && words.winner,
      ];
      const looks = [seat === picture.toMove && "moving", isCaller && "caller", hasWon && "winner", layout.isBeside && "beside"];
      const isCrowded = faces.length === 4 && layout.panel.w < 4 * layout.cards[0].w + 4 && layout.panel.w < 200;
      setAttribute(panel, "class", [`seat colour-${seat}`, ...looks, isCrowded && "crowded"].filter(Boolean).join(" "));
      setAttribute(panel, "aria-label", [title, ...facts].filter(Boolean).join(", "));
      const fontSize = layout.isBeside ? Math.min(16, layout.label.h * 0.3) : Math.max(12.5, layout.label.h * 0.55);
      const scored = picture.scores ? `+${picture.scores[seat]}` : "";
      const called = isCaller && !scored ? "CABO!" : "";
      const isNarrow = !layout.isBeside && layout.label.w < 16 * fontSize; // The name needs that room.
      const news = hasWon ? "★" : scored || (isNarrow ? "" : called);
      const room = layout.label.w - (layout.isBeside ? 7 : (news ? 5.6 + news.length * 0.55 : 4.2) * fontSize);
      place(panel, layout.panel, undefined, fontSize);
      place(label, layout.label, layout.panel);
      name.style.fontSize = `${sizeToFit(title, room, layout.isBeside ? 2 : 1, fontSize)}px`;
      paintAvatar(avatar, seat);
      setText(name, title);
      setText(tag, news);
      setText(total, String(picture.totals[seat]));
      setText(remark, scored ? "" : [isNarrow && called, company.notes?.[seat]].filter(Boolean).join(" · "));
      resize(row, faces.length, () => this.newCard()).forEach((card, slot) => {
        const mark = picture.marks.find(([s, n]) => s === seat && n === slot)?.[2];
        const called = `${company.names[seat]}, ${fill(words.slot, { number: slot + 1 })}`;
        setAttribute(card, "data-slot", String(slot + 1));
        place(card, layout.cards[slot], layout.panel, layout.cards[slot].w);
        this.drawCard(card, [seat, slot], faces[slot], layout.cards[slot], called, mark);
      });
    });
  }

  /** @param {Record<Pile, Box>} boxes */
  drawPiles(boxes) {
    const { picture, words } = this.now;
    /** @type {Record<Pile, Face | null>} */
    const faces = {
      deck: picture.deck ? [null, 0] : null,
      discard: picture.top === null ? null : [picture.top, 1],
      hand: picture.hand,
    };
    const piles = resize(this.piles, PILES.length, (n) => make("div", `pile ${PILES[n]}`, this.newCard(), make("span", "caption")));
    PILES.forEach((pile, index) => {
      const [card, caption] = /** @type {HTMLElement[]} */ ([...piles[index].children]);
      const [box, name] = [boxes[pile], pile === "deck" ? `${words.deck} ${picture.deck}` : words[pile]];
      piles[index].classList.toggle("unused", Boolean(picture.scores) || (pile === "hand" && !picture.hand));
      place(card, box, undefined, box.w);
      place(caption, { ...box, y: box.y + box.h, h: 16 }, undefined, Math.max(12, box.w * 0.15));
      setText(caption, pile === "deck" ? String(picture.deck) : "");
      this.drawCard(card, pile, faces[pile], box, name, picture.hinted.includes(pile) ? "hinted" : undefined);
    });
  }

  newCard() {
    if (!this.controls) {
      const card = make("div", "card", newFace());
      card.setAttribute("role", "img");
      return card;
    }
    const card = make("button", "card", newFace());
    card.onclick = () => this.controls?.onTap(JSON.parse(card.dataset.spot ?? ""));
    return card;
  }

  /**
   * @param {HTMLElement} card
   * @param {Spot} spot
   * @param {Face | null} shown
   * @param {Box} box
   * @param {string} label
   * @param {string | undefined} mark
   */
  drawCard(card, spot, shown, box, label, mark) {
    const { company, words } = this.now;
    /** @param {Spot[] | undefined} spots */
    const isIn = (spots) => Boolean(spots?.some((each) => String(each) === String(spot)));
    const [value, face] = [shown?.[0] ?? null, /** @type {HTMLElement} */ (card.children[0])];
    const [isTarget, isPicked] = [isIn(company.targets), isIn(company.picked)];
    const look = !shown ? "none" : value === null ? "back" : shown[1] ? "up" : "known";
    const size = box.h < box.w * 1.25 || box.w < 36 ? "squat" : box.w < 62 && "small";
    setAttribute(card, "class", ["card", look, size, mark, isPicked && "picked"].filter(Boolean).join(" "));
    setAttribute(card, "data-spot", JSON.stringify(spot));
    setAttribute(card, "data-sign", isPicked ? "✓" : (SIGNS[mark ?? ""] ?? null));
    setAttribute(card, "aria-label", `${label}: ${shown ? (value ?? words.hidden) : words.empty}`);
    paintFace(face, value, words.powers[value ?? 0]);
    if (this.controls) {
      setAttribute(card, "disabled", isTarget ? null : "");
      setAttribute(card, "aria-pressed", isTarget && Array.isArray(spot) ? String(isPicked) : null);
    }
    this.cards.set(String(spot), { face, box, value: shown ? value : undefined });
  }

  /**
   * Moves each card from where it lay in the last picture.
   * @param {Map<string, Drawn>} before
   * @param {boolean} isNext
   */
  animate(before, isNext) {
    const { picture, words } = this.now;
    /** @type {(pairs: [Spot, Spot][], to: string) => (Drawn | undefined)[]} */
    const origins = (pairs, to) => (isNext ? pairs.filter((pair) => String(pair[1]) === to) : []).map(([from]) => before.get(String(from)));
    /** @param {number | null} value */
    const spare = (value) => {
      const face = newFace();
      paintFace(face, value, words.powers[value ?? 0]);
      face.setAttribute("aria-hidden", "true");
      return face;
    };
    const isSwap = picture.marks.some((mark) => mark[2] === "swapped");
    let count = 0;
    for (const [spot, { face, box, value }] of this.cards) {
      const [flown, [shifted], old] = [origins(picture.flights, spot), origins(picture.shifts, spot), before.get(spot)];
      const [isInRow, from] = [spot.includes(","), (shifted ?? old)?.box ?? box];
      if (value === undefined || (picture.scores && !isInRow)) continue;
      if (isNext && picture.isDealt && isInRow) {
        // A card costs a slow phone a layer of its own, so the others' rows are there at once.
        const deck = /** @type {Drawn} */ (this.cards.get("deck")).box;
        if (picture.rows.length < 3 || this.own.contains(face)) fly(face, deck, box, { duration: 350, delay: 60 * count++ });
      } else if (flown[0]) {
        const how = { duration: isSwap && isInRow ? 900 : 480, bow: isSwap && isInRow ? 0.2 : 0.06 };
        // The other cards of a set fly too, and the last discard lies there until they land.
        const extras = flown.slice(1).map(() => spare(value));
        const under = spot === "discard" && typeof old?.value === "number" ? [spare(old.value)] : [];
        face.after(...under, ...extras);
        extras.forEach((extra, n) => fly(extra, flown[n + 1]?.box ?? box, box, how));
        fly(face, flown[0].box, box, how);
        setTimeout(() => [...under, ...extras].forEach((each) => each.remove()), how.duration);
      } else if (old && isInRow && !shifted && old.value !== value && (isNext || value === null)) {
        flip(face, picture.scores ? 60 * count++ : 0);
      } else if (from.x !== box.x || from.y !== box.y) {
        fly(face, from, box);
      }
      if (isNext && picture.marks.some(([s, n, mark]) => `${s},${n}` === spot && mark === "missed")) shake(face);
    }
  }

  announceMoments() {
    const { picture, company, words } = this.now;
    /** @type {(kind: string, word: string, seat: number | null) => [string, string, HTMLElement][]} */
    const banner = (kind, word, seat) =>
      seat === null ? [] : [[kind, word, make("span", "", newAvatar(seat), make("bdi", "", company.names[seat]))]];
    announce(this.root, [
      ...banner("call", "CABO!", picture.isCalled ? picture.caller : null),
      ...banner("kamikaze", words.kamikaze, picture.kamikaze),
      ...picture.resets.flatMap((seat) => banner("reset", fill(words.reset, { total: picture.totals[seat] }), seat)),
    ]);
  }
}
