const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;
const QUIET_MS = 10000;

/** A socket that comes back by itself. It dispatches "open", "lost" and "push". */
class LiveSocket extends EventTarget {
  #socket;
  #retryMs = FIRST_RETRY_MS;
  #quietRounds = 0;

  constructor(path) {
    super();
    this.url = new URL(path, location.origin.replace("http", "ws"));
    this.#connect();
    setInterval(() => this.#checkAlive(), QUIET_MS);
  }

  /** Dropped while there is no connection: listeners say it all again on "open". */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect() {
    this.#quietRounds = 0;
    this.#socket = Object.assign(new WebSocket(this.url), {
      onopen: () => {
        this.#retryMs = FIRST_RETRY_MS;
        this.dispatchEvent(new Event("open"));
      },
      onmessage: ({ data }) => {
        this.#quietRounds = 0;
        this.dispatchEvent(new CustomEvent("push", { detail: JSON.parse(data) }));
      },
      onclose: () => this.#reconnect(),
    });
  }

  #reconnect() {
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.dispatchEvent(new Event("lost"));
    setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }

  // A proxy or a sleeping laptop can drop a connection without closing it.
  #checkAlive() {
    if (!this.#socket) return;
    this.#quietRounds += 1;
    if (this.#quietRounds === 2) this.send({ ping: true });
    if (this.#quietRounds > 2) this.#reconnect();
  }
}

export const socket = new LiveSocket(document.querySelector("meta[name=socket]")?.content ?? "/socket/");
