// The page for phones. The host sends each page whole and in words; this draws it and sends taps.
import { byId, make, resize, setText } from "./dom.js";
import { keep, recall, secret } from "./storage.js";
import { HostSocket } from "./socket.js";
import { ask, closeSheets, fillActions, fillSheets, openSheet, sheet } from "./sheets.js";
import { Table } from "./table.js";

/**
 * @typedef {import("./table.js").Place} Place
 * @typedef {import("./table.js").Spot} Spot
 *
 * @typedef {object} Page Which of these it has depends on its screen: see pages.py.
 * @property {"join" | "closed" | "lobby" | "table"} screen
 * @property {string} notice
 * @property {boolean} [forget]
 * @property {boolean} [isLast]
 * @property {boolean} [waits]
 * @property {string} [token]
 * @property {number | null} seat
 * @property {string[]} names
 * @property {string[]} notes
 * @property {string} rulesName
 * @property {string[][]} rules
 * @property {string[][]} chat
 * @property {string[]} log
 * @property {string} costOfLeaving
 * @property {number} size
 * @property {string} freeSeat
 * @property {string} settings
 * @property {string} differences
 * @property {string} heading
 * @property {number} scene
 * @property {import("./table.js").Picture} picture
 * @property {string} situation
 * @property {string} question
 * @property {string} title
 * @property {boolean} isAsked
 * @property {string} prompt
 * @property {string} guide
 * @property {string} news
 * @property {string[][]} buttons
 * @property {Place[]} targets
 * @property {Place[]} picked
 * @property {Record<string, string | null>} piles
 * @property {boolean} mayHint
 * @property {boolean} isAdvised
 * @property {[number, number] | null} clock
 * @property {string[][]} scores
 * @property {string} tally
 * @property {[string, string, string[][]][]} actions Each has a name, a label, and the answers that it takes.
 *
 * @typedef {object} Words
 * @property {string} language
 * @property {Record<string, string>} languages
 * @property {Record<string, string>} labels
 * @property {import("./table.js").TableWords} table
 */

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

const nameField = /** @type {HTMLInputElement} */ (byId("name"));
const chatField = /** @type {HTMLInputElement} */ (byId("chat-text"));
const languageLists = document.querySelectorAll("select");
const table = new Table(byId("table"), tapCard);
const token = () => location.pathname.split("/").pop() ?? "";
/** @type {Page} */
let page;
/** @type {Words} */
let words;
let lastTap = { at: -Infinity, x: 0, y: 0 };
let turnEnds = [0, 0];
let wantsSeat = false;

/** @type {HostSocket<{page?: Page, words?: Words}>} */
const socket = new HostSocket(
  () => ({
    do: "open",
    token: token().slice(0, 200),
    secret: secret(),
    language: (recall("language") || navigator.languages.join()).slice(0, 200),
  }),
  (message) => {
    if (message.words) learn(message.words);
    if (message.page) show(message.page);
  },
  (isLost) => document.body.classList.toggle("lost", isLost && Boolean(words)),
);

/** @param {Words} spoken */
function learn(spoken) {
  words = spoken;
  document.documentElement.lang = words.language;
  for (const each of document.querySelectorAll("[data-says]")) {
    setText(each, words.labels[each.getAttribute("data-says") ?? ""]);
  }
  for (const select of languageLists) {
    const names = Object.entries(words.languages);
    select.replaceChildren(...names.map(([code, name]) => new Option(name, code)));
    select.value = words.language;
  }
}

/** @param {Page} next */
function show(next) {
  const last = page;
  page = next;
  document.body.dataset.screen = page.screen;
  document.title = page.screen === "table" ? `${page.isAsked ? "▶ " : ""}${page.title} · Cabo` : "Cabo";
  if (page.token && page.token !== token()) history.replaceState(null, "", new URL(`../${page.token}`, import.meta.url));
  if (page.screen !== last?.screen && !sheet("chat").open) closeSheets();
  if ((page.screen === "closed" && !page.waits) || page.isLast) socket.close();
  if (page.screen === "join" || page.screen === "closed") return showJoinScreen();
  fillSheets(page, words.labels);
  if (String(page.actions) !== String(last?.actions)) {
    fillActions(page.actions, (action, subject) => socket.send({ do: "act", action, subject }));
  }
  const home = byId(page.screen === "lobby" ? "lobby-actions" : "menu-actions");
  if (byId("actions").parentNode !== home) home.append(byId("actions"));
  const hasNewChat = last?.chat && page.chat.length && String(last.chat) !== String(page.chat);
  if (hasNewChat && !sheet("chat").open) byId("open-chat").classList.add("unread");
  if (page.screen === "lobby") showLobby();
  else showTable(last);
}

function showJoinScreen() {
  closeSheets();
  setText(byId("notice"), page.notice);
  if (page.forget) {
    keep("secret", "");
    socket.connect();
  } else if (page.screen === "join" && !page.notice && recall("watching") === token()) {
    join(true);
  } else if (page.screen === "join" && wantsSeat) {
    join(false);
  }
  wantsSeat = false;
}

function showLobby() {
  setText(byId("heading"), words.labels.lobby);
  resize(byId("seats"), page.size, () => make("li", "", make("b", ""), make("span", ""))).forEach((item, n) => {
    item.classList.toggle("free", n >= page.names.length);
    setText(item.children[0], page.names[n] ?? page.freeSeat);
    setText(item.children[1], page.notes[n] ?? "");
  });
  byId("sit").hidden = page.seat !== null || page.names.length >= page.size;
  setText(byId("settings"), page.settings);
  setText(byId("differences"), page.differences);
  setText(byId("waiting"), page.prompt);
  setText(byId("tally"), page.tally);
  setText(byId("lobby-news"), page.chat.at(-1)?.join(": ") ?? "");
}

/** @param {Page | undefined} last */
function showTable(last) {
  const piles = /** @type {Spot[]} */ (Object.keys(page.piles).filter((pile) => page.piles[pile]));
  const hadFocus = byId("playing").contains(document.activeElement);
  const isNext = last?.screen === "table" && page.scene !== last.scene;
  document.body.dataset.situation = page.situation;
  document.body.classList.toggle("watching", page.seat === null);
  table.draw(page.picture, { ...page, targets: [...page.targets, ...piles] }, words.table, isNext);
  setText(byId("heading"), page.heading);
  setText(byId("news"), page.news);
  setText(byId("prompt"), page.prompt);
  setText(byId("guide"), page.guide);
  byId("hint").hidden = !page.mayHint;
  byId("saying").classList.toggle("advised", page.isAdvised);
  resize(byId("buttons"), page.buttons.length, () => make("button", "")).forEach((button, n) => {
    const [action, label] = page.buttons[n];
    button.dataset.action = action;
    button.onclick = () => press(action);
    setText(button, label);
  });
  if (page.clock?.[0] !== turnEnds[0]) turnEnds = [page.clock?.[0] ?? 0, Date.now() + 1000 * (page.clock?.[1] ?? 0)];
  showClock();
  if (page.question !== last?.question && sheet("ask").open) closeSheets();
  if (page.situation !== last?.situation) {
    if (page.situation === "over") openSheet("scores");
    else if (last?.situation === "over") sheet("scores").close();
  }
  if (page.isAsked && last && !last.isAsked && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
  // A button that goes takes the focus with it, and a keyboard would have to start from the top.
  if (hadFocus && !document.activeElement?.matches("#playing :enabled")) byId("prompt").focus({ preventScroll: true });
}

function showClock() {
  const seconds = Math.max(0, Math.ceil((turnEnds[1] - Date.now()) / 1000));
  setText(byId("clock"), page?.clock ? `${seconds} s` : "");
}

/** @param {boolean} watch */
function join(watch) {
  keep("name", nameField.value);
  keep("watching", watch ? token() : "");
  socket.send({ do: "join", name: nameField.value.trim() || "TV", watch });
}

function leave() {
  keep("watching", "");
  socket.send({ do: "leave" });
}

function sit() {
  wantsSeat = Boolean(nameField.value.trim());
  leave();
}

/** @param {string} action */
function press(action) {
  const request = { do: "press", question: page.question, action };
  if (action === "cabo") ask(words.labels.askCall, words.labels.costOfCall, () => socket.send(request));
  else if (action === "sit") sit();
  else socket.send(request);
}

/** @param {Spot} spot */
function tapCard(spot) {
  if (!Array.isArray(spot)) return press(page.piles[spot] ?? "");
  const picked = !page.picked.some((each) => String(each) === String(spot));
  socket.send({ do: "pick", question: page.question, place: spot, picked });
}

// The host answers faster than a finger lifts, so a double tap would hit whatever comes next.
/** @param {MouseEvent} event */
function dropSecondTap(event) {
  if (!event.detail) return; // A key.
  const isNear = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP.pixels;
  if (isNear && event.timeStamp - lastTap.at < DOUBLE_TAP.milliseconds) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  }
}

for (const id of ["playing", "ask-sheet"]) byId(id).addEventListener("click", dropSecondTap, true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
byId("cover").onclick = () => press("go-on");
byId("hint").onclick = () => press("hint");
byId("watch").onclick = () => join(true);
byId("join-form").onsubmit = (event) => {
  event.preventDefault();
  join(false);
};
byId("chat-form").onsubmit = (event) => {
  event.preventDefault();
  socket.send({ do: "say", text: chatField.value });
  chatField.value = "";
};
byId("leave").onclick = () => ask(words.labels.askLeave, page.costOfLeaving, leave);
byId("sit").onclick = sit;
for (const name of ["rules", "scores", "chat", "log", "menu"]) {
  byId(`open-${name}`).addEventListener("click", () => {
    byId(`open-${name}`).classList.remove("unread");
    openSheet(name);
  });
}
for (const button of document.querySelectorAll(".close")) button.addEventListener("click", closeSheets);
for (const select of languageLists) {
  select.onchange = () => {
    keep("language", select.value);
    socket.send({ do: "speak", language: select.value });
  };
}
byId("unencrypted").hidden = location.protocol === "https:";
nameField.value = recall("name");
setInterval(showClock, 500);
