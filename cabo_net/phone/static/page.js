// The page for phones. The host sends each page whole and in words; this shows it and sends taps.
import { paintFace } from "./art.js";
import { Chat } from "./chat.js";
import { fillActions, fillSheet } from "./contents.js";
import { byId, make, setAttribute, setText } from "./dom.js";
import { showLobby } from "./lobby.js";
import { Playing } from "./playing.js";
import { reviewPage } from "./review.js";
import { ask, closeSheet, closeStaleQuestion, letBackEnd, openName, openSheet } from "./sheets.js";
import { HostSocket } from "./socket.js";
import { keep, recall, secret } from "./storage.js";
import { newFace } from "./table.js";

/**
 * @typedef {import("./table.js").Place} Place
 * @typedef {import("./table.js").Picture} Picture
 * @typedef {{picture: Picture, names: string[], seat: number, played: string, better: string}} Remark
 *
 * @typedef {Record<"notice" | "rulesName" | "costOfLeaving" | "costOfCall" | "freeSeat" | "settings" | "differences"
 *   | "heading" | "situation" | "question" | "title" | "prompt" | "guide" | "news" | "told" | "tally" | "said" | "token", string>
 *   & Record<"forget" | "waits" | "isLast" | "isLesson" | "isAsked" | "isAdvised" | "isMidTurn" | "mayHint", boolean>
 *   & Record<"names" | "notes" | "log", string[]>
 *   & Record<"rules" | "chat" | "buttons", string[][]>
 *   & Record<"targets" | "picked", Place[]>
 *   & Details} Page Which of these it has depends on its screen: see pages.py.
 *
 * @typedef {object} Details
 * @property {string} screen
 * @property {number | null} seat
 * @property {number} size
 * @property {number} scene
 * @property {Picture} picture
 * @property {Record<string, string | null>} piles
 * @property {[number, number] | null} clock
 * @property {number[][]} scores
 * @property {[string, string, string[][]][]} actions Each has a name, a label, and the answers that it takes.
 * @property {[string, string] | null} claim A question, and the key of the seat that it is about.
 * @property {Remark[] | null} review
 *
 * @typedef {object} Words
 * @property {string} language
 * @property {Record<string, string>} languages
 * @property {Record<string, string>} labels
 * @property {import("./table.js").TableWords} table
 */

const PAINT_MILLISECONDS = 250;

const nameField = /** @type {HTMLInputElement} */ (byId("name"));
const languageLists = /** @type {NodeListOf<HTMLSelectElement>} */ (document.querySelectorAll(".languages"));
const token = () => location.pathname.split("/").pop() ?? "";
/** @type {Page} */
let page;
/** @type {Words} */
let words;
/** @type {Page | null} */
let waiting = null;
let isPainting = false;
let wantsSeat = false;
let farewell = ""; // Why the seat was lost. The host does not know a browser with a new secret.
let remark = -1; // The one that is shown, while the review is open.

/** @type {HostSocket<{page?: Page, words?: Words}>} */
const socket = new HostSocket(
  () => ({
    do: "open",
    token: token().slice(0, 200),
    secret: secret(),
    language: (recall("language") || navigator.languages.join()).slice(0, 200),
    has_left: recall("left") === token(),
  }),
  (message) => {
    if (message.words) translate(message.words);
    if (message.page) receiveSoon(message.page);
  },
  (isLost) => document.body.classList.toggle("lost", isLost && Boolean(words)),
);
const chat = new Chat((request) => socket.send(request));
const playing = new Playing(press, (place, picked) => socket.send({ do: "pick", question: page.question, place, picked }));
/** @type {(action: string, subject: string) => void} */
const act = (action, subject) => socket.send({ do: "act", action, subject });

/** @param {Words} spoken */
function translate(spoken) {
  words = spoken;
  document.documentElement.lang = words.language;
  for (const each of document.querySelectorAll("[data-says]")) setText(each, words.labels[each.getAttribute("data-says") ?? ""]);
  for (const each of document.querySelectorAll("[data-label]")) {
    for (const name of ["aria-label", "title"]) each.setAttribute(name, words.labels[each.getAttribute("data-label") ?? ""]);
  }
  for (const select of languageLists) {
    select.replaceChildren(...Object.entries(words.languages).map(([code, name]) => new Option(name, code)));
    select.value = words.language;
  }
}

/**
 * Shows a page at once, unless the last has yet to be painted. Then only the newest follows it.
 * @param {Page} next
 */
function receiveSoon(next) {
  if (isPainting && next.screen === "table" && !next.isLast) {
    waiting = next;
    return;
  }
  waiting = null;
  receive(next);
  if (isPainting || document.hidden) return;
  isPainting = true;
  const timer = setTimeout(goOn, PAINT_MILLISECONDS); // A page that is hidden meanwhile gets no frame.
  requestAnimationFrame(() => {
    clearTimeout(timer);
    setTimeout(goOn, 30);
  });
}

function goOn() {
  isPainting = false;
  if (waiting) receiveSoon(waiting);
}

/** @param {Page} next */
function receive(next) {
  /** @type {Partial<Page>} */
  const last = page ?? {};
  page = next;
  if (!page.review?.[remark]) remark = -1;
  if (page.token && page.token !== token()) history.replaceState(history.state, "", new URL(`../${page.token}`, import.meta.url).href);
  if ((page.screen === "closed" && !page.waits) || page.isLast) socket.close();
  const isNewScreen = page.screen !== last.screen || page.isLesson !== last.isLesson;
  if (isNewScreen) playing.clear();
  const isPast = last.situation === "over" && page.situation !== "over";
  if ((isNewScreen || isPast) && (openName() !== "chat" || !page.chat)) closeSheet();
  closeStaleQuestion();
  show();
  if (isNewScreen && page.names && !openName()) byId(page.screen === "lobby" ? "waiting" : "prompt").focus({ preventScroll: true });
  if (!page.names) return answerJoinPage();
  if (!page.isLesson) chat.show(page);
  if (String(page.actions) !== String(last.actions)) fillActions(page.actions, act);
  const home = byId(page.screen === "lobby" ? "lobby-actions" : "menu-actions");
  if (byId("actions").parentNode !== home) home.append(byId("actions"));
  fillSheet(openName(), page, words.labels);
  if (page.situation === "over" && last.situation !== "over") open("scores");
  byId("claim").hidden = !page.claim;
  setText(byId("claim"), page.claim?.[0] ?? "");
}

function show() {
  const shown = remark < 0 ? page : reviewPage(page, remark, words.labels);
  const title = page.screen === "table" ? `${page.isAsked ? "▶ " : ""}${page.title} · Cabo` : "Cabo";
  setAttribute(document.body, "data-screen", shown.screen);
  const isAside = remark >= 0 || Boolean(page.isLesson);
  document.body.classList.toggle("aside", isAside);
  letBackEnd(isAside ? () => press("end-aside") : null);
  if (document.title !== title) document.title = title;
  if (shown.screen === "table") return playing.show(page.isLesson ? { ...page, heading: words.labels.lesson } : shown, words.table);
  playing.clear();
  setText(byId("heading"), words.labels.lobby);
  if (shown.screen === "lobby") showLobby(page);
  else setText(byId("notice"), page.notice || farewell);
}

function answerJoinPage() {
  if (page.forget) {
    farewell = page.notice;
    keep("secret", "");
    socket.connect();
  } else if (page.question) {
    ask(page.question, page.guide, () => join(false, true), { onNo: () => join(false, false) });
  } else if (page.screen === "join" && !page.notice && recall("watching") === token()) {
    join(true);
  } else if (page.screen === "join" && wantsSeat) {
    join(false);
  }
  wantsSeat = false;
}

/** @param {string} name */
function open(name) {
  byId(`open-${name}`).classList.remove("unread");
  fillSheet(name, page, words.labels);
  openSheet(name);
}

/**
 * @param {boolean} watch
 * @param {boolean | null} isBack
 */
function join(watch, isBack = null) {
  farewell = "";
  keep("name", nameField.value);
  keep("watching", watch ? token() : "");
  if (!watch) keep("left", "");
  socket.send({ do: "join", name: nameField.value, watch, is_back: isBack });
}

function leave() {
  keep("watching", "");
  keep("left", token());
  socket.send({ do: "leave" });
}

/** @param {number} index */
function review(index) {
  closeSheet();
  if (!page.review?.length) return ask(words.labels.wellPlayed, "", null);
  remark = index;
  show();
}

/** @param {string} action */
function press(action) {
  const request = { do: "press", question: page.question, action };
  const onlyWhile = () => page.question === request.question;
  if (action === "cabo") ask(words.labels.askCall, page.costOfCall, () => socket.send(request), { onlyWhile });
  else if (action === "review" || action === "later") review(remark + 1);
  else if (action === "earlier") review(remark - 1);
  else if (action === "end-aside" && remark >= 0) review(-1);
  else if (action === "end-aside") socket.send({ do: "learn", is_wanted: false });
  else if (action === "sit") {
    wantsSeat = Boolean(nameField.value.trim());
    leave();
  } else socket.send(request);
}

byId("join-form").onsubmit = (event) => {
  event.preventDefault();
  join(false);
};
byId("watch").onclick = () => join(true);
byId("claim").onclick = () => {
  const [question, seat] = page.claim ?? ["", ""];
  ask(question, words.labels.costOfClaim, () => act("let-back", seat), { onlyWhile: () => page.claim?.[1] === seat });
};
byId("give-up").onclick = leave;
byId("leave").onclick = () => ask(words.labels.askLeave, page.costOfLeaving, leave);
for (const [id, action] of Object.entries({ sit: "sit", "end-aside": "end-aside", "lobby-review": "review" })) byId(id).onclick = () => press(action);
for (const name of ["rules", "scores", "chat", "log", "menu"]) byId(`open-${name}`).onclick = () => open(name);
for (const button of document.querySelectorAll(".learn")) button.addEventListener("click", () => socket.send({ do: "learn" }));
for (const select of languageLists) {
  select.onchange = () => {
    keep("language", select.value);
    socket.send({ do: "speak", language: select.value });
  };
}
for (const value of [0, 7, 13, 11, null]) {
  const face = newFace();
  paintFace(face, value);
  byId("fan").append(make("div", "card", face));
}
byId("unencrypted").hidden = location.protocol === "https:";
nameField.value = recall("name");
