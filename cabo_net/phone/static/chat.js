// Chat. A line is kept, and sent again, until the host has it.
import { fillList } from "./contents.js";
import { byId } from "./dom.js";
import { openName } from "./sheets.js";

const AGAIN_MILLISECONDS = 1500;

export class Chat {
  /** @param {(request: object) => void} send */
  constructor(send) {
    const field = /** @type {HTMLInputElement} */ (byId("chat-text"));
    /** @type {{do: "say", text: string, id: string}[]} */
    this.unsent = [];
    /** @type {string[][] | null} */
    this.lines = null;
    this.sendFirst = () => this.unsent.length && send(this.unsent[0]);
    setInterval(this.sendFirst, AGAIN_MILLISECONDS);
    byId("chat-form").onsubmit = (event) => {
      event.preventDefault();
      if (!field.value.trim()) return;
      this.unsent.push({ do: "say", text: field.value, id: String(Math.random()) });
      field.value = "";
      this.sendFirst();
      this.draw();
    };
  }

  /** @param {import("./page.js").Page} page */
  show({ chat, said }) {
    const [isTaken, isNew] = [this.unsent[0]?.id === said, String(this.lines) !== String(chat)];
    if (isNew && this.lines && chat.length && openName() !== "chat") byId("open-chat").classList.add("unread");
    this.lines = chat;
    if (isTaken) {
      this.unsent.shift();
      this.sendFirst();
    }
    if (isTaken || isNew) this.draw();
  }

  draw() {
    fillList(byId("chat"), [...(this.lines ?? []), ...this.unsent.map(({ text }) => ["", text, "unsent"])]);
  }
}
