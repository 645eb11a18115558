// The page's WebSocket to the host, which reconnects by itself. A locked phone drops it silently.

const SILENCE_MS = 5000;
const RETRY_MS = 700;
const ADDRESS = new URL("../socket", import.meta.url).href.replace(/^http/, "ws");

/** @template Message */
export class HostSocket {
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
    this.attempts = 0;
    const connectIfShown = () => document.hidden || this.connect();
    document.addEventListener("visibilitychange", connectIfShown);
    addEventListener("online", connectIfShown);
    addEventListener("pageshow", (event) => event.persisted && this.connect());
    this.connect();
  }

  async connect() {
    this.drop();
    if (!this.isWanted) return;
    const attempt = ++this.attempts;
    this.reconnectIn(SILENCE_MS);
    // Firefox waits longer after each WebSocket that fails, up to a minute. So none is tried in vain.
    const answer = attempt === 1 ? { ok: true } : await fetch(import.meta.url, { method: "HEAD" }).catch(() => null);
    if (attempt !== this.attempts || !this.isWanted) return;
    if (!answer?.ok) return this.reconnectIn(RETRY_MS);
    const socket = (this.socket = new WebSocket(ADDRESS));
    socket.onopen = () => this.send(this.greeting());
    socket.onclose = () => this.reconnectIn(RETRY_MS);
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      this.reconnectIn(SILENCE_MS);
      this.onContact(false);
      if (message.beat) this.send({ do: "alive" });
      this.onMessage(message);
    };
  }

  /** @param {object} request */
  send(request) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  /** Close the connection, and do not connect again. */
  close() {
    this.isWanted = false;
    this.drop();
  }

  /** @param {number} milliseconds */
  reconnectIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.onContact(true);
      this.connect();
    }, milliseconds);
  }

  drop() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }
}
