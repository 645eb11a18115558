// The page's link to the host, which mends itself. A locked phone drops it without a word.

const SILENCE_MS = 5000;
const RETRY_MS = 700;

/** @template Message */
export class Line {
  /**
   * @param {() => object} greeting The first thing to send on each connection.
   * @param {(message: Message) => void} onMessage
   * @param {(isLost: boolean) => void} onContact
   */
  constructor(greeting, onMessage, onContact) {
    this.greeting = greeting;
    this.onMessage = onMessage;
    this.onContact = onContact;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.isWanted = true;
    this.timer = 0;
    const dialIfShown = () => document.hidden || this.dial();
    document.addEventListener("visibilitychange", dialIfShown);
    addEventListener("online", dialIfShown);
    addEventListener("pageshow", (event) => event.persisted && this.dial());
    this.dial();
  }

  dial() {
    this.drop();
    if (!this.isWanted) return;
    const socket = (this.socket = new WebSocket(`ws://${location.host}/socket`));
    this.redialIn(SILENCE_MS);
    socket.onopen = () => this.send(this.greeting());
    socket.onclose = () => this.redialIn(RETRY_MS);
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      this.redialIn(SILENCE_MS);
      this.onContact(false);
      if (message.beat) this.send({ do: "alive" });
      this.onMessage(message);
    };
  }

  /** @param {object} request */
  send(request) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  /** For good. */
  hangUp() {
    this.isWanted = false;
    this.drop();
  }

  /** @param {number} milliseconds */
  redialIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.onContact(true);
      this.dial();
    }, milliseconds);
  }

  drop() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }
}
