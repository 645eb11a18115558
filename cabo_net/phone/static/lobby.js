// The lobby: who is there, the rules, and who starts.
import { byId, make, resize, setText, sizeToFit } from "./dom.js";
import { newAvatar } from "./table.js";

/** @param {import("./page.js").Page} page */
export function showLobby(page) {
  const newSeat = (/** @type {number} */ n) => make("li", "", newAvatar(n), make("b", ""), make("small", ""));
  resize(byId("seats"), page.size, newSeat).forEach((item, n) => {
    item.classList.toggle("free", n >= page.names.length);
    setText(item.children[1], page.names[n] ?? page.freeSeat);
    const name = /** @type {HTMLElement} */ (item.children[1]);
    name.style.fontSize = `${Math.max(0.78, sizeToFit(name.textContent ?? "", 88, 2, 14) / 14)}em`;
    setText(item.children[2], page.notes[n] ?? "");
  });
  byId("sit").hidden = page.seat !== null || page.names.length >= page.size;
  byId("lobby-review").hidden = !page.review;
  setText(byId("change"), page.news);
  setText(byId("settings"), page.settings);
  setText(byId("differences"), page.differences);
  setText(byId("waiting"), page.prompt);
  setText(byId("tally"), page.tally);
  setText(byId("lobby-news"), page.chat[page.chat.length - 1]?.join(": ") ?? "");
}
