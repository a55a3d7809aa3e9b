// The gateway's HTTP and WebSocket routes. Paths are relative, so a proxy may add a prefix.

import { fill, h } from "./dom.js";
import { language, t } from "./language.js";

/**
 * @typedef {object} About
 * @property {string} domain
 * @property {string} public_url
 * @property {Record<string, number>} ports the doors that are open
 * @property {number} marynarz_timeout
 * @property {number} marynarz_loss_limit
 */

/** @type {About} */
export const server = await (await fetch("api/server")).json();

/** @typedef {{ code: string, text: string }} Refusal */
/** @typedef {{ answer?: any, refusal?: Refusal }} Reply one of the two */

/** @type {Refusal} */
export const NO_ANSWER = {
  code: "unavailable",
  text: t("The server is not answering.", "Serwer nie odpowiada."),
};

/** A whole class may be logging in at once, and the server hashes their passwords in turn. */
const POST_TIMEOUT = 30_000;
const GET_TIMEOUT = 6000;

/** @param {string} route under `api/` @param {object} [body] makes it a POST @returns {Promise<Reply>} */
export async function request(route, body) {
  try {
    const response = await fetch(`api/${route}`, {
      method: body ? "POST" : "GET",
      headers: { "Accept-Language": language, ...(body && { "Content-Type": "application/json" }) },
      body: JSON.stringify(body),
      signal: /** @type {any} newer than TypeScript 4.8 */ (AbortSignal).timeout(
        body ? POST_TIMEOUT : GET_TIMEOUT,
      ),
    });
    const answer = await response.json();
    if (response.ok) return { answer };
    const isRefusal = answer.error && answer.error !== NO_ANSWER.code;
    return { refusal: isRefusal ? { code: answer.error, text: answer.text } : NO_ANSWER };
  } catch {
    return { refusal: NO_ANSWER };
  }
}

/** @param {string} route @param {Record<string, string | number>} [parameters] */
export function query(route, parameters = {}) {
  const pairs = Object.entries(parameters).map(([name, value]) => [name, `${value}`]);
  return request(`${route}?${new URLSearchParams(pairs)}`);
}

/**
 * A box that is drawn anew whenever the answer to a query changes, for as long as it is looked at.
 * @param {AbortSignal} signal @param {string} route @param {Record<string, string | number>} parameters
 * @param {(answer: any) => import("./dom.js").Child} draw
 */
export function liveQuery(signal, route, parameters, draw, everyMilliseconds = 3000) {
  const box = h("div");
  let drawn = "";
  async function refresh() {
    if (signal.aborted) return;
    const answer = (!document.hidden || !drawn) && (await query(route, parameters)).answer;
    if (answer && drawn !== (drawn = JSON.stringify(answer))) fill(box, draw(answer));
    setTimeout(refresh, everyMilliseconds);
  }
  refresh();
  return box;
}

/** @param {string} door */
export function openSocket(door) {
  const url = new URL(`ws/${door}`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, door);
  socket.binaryType = "arraybuffer";
  return socket;
}

/** A WebSocket that comes back by itself. */
export class Line {
  /** @type {WebSocket | undefined} */ #socket;
  #pause = 0;
  #timer = 0;

  /** @param {string} door @param {{ opened?(): void, received(text: string): void, lost(): void }} listener */
  constructor(door, listener) {
    this.door = door;
    this.listener = listener;
  }

  open() {
    this.close();
    const socket = (this.#socket = openSocket(this.door));
    let openedAt = Infinity;
    socket.onopen = () => {
      openedAt = performance.now();
      this.listener.opened?.();
    };
    socket.onmessage = (event) => this.listener.received(event.data);
    socket.onclose = () => {
      const wasSteady = performance.now() - openedAt > 5000;
      this.#pause = wasSteady ? 200 : Math.min(4000, this.#pause * 1.5 + 200);
      this.#timer = setTimeout(() => this.open(), this.#pause * (0.75 + Math.random() / 2));
      this.listener.lost();
    };
  }

  /**
   * Lost if the line is down.
   * @param {string} text
   */
  send(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.onopen = () => socket.close(); // closing earlier is reported as an error
    if (socket.readyState === WebSocket.OPEN) socket.close();
  }
}
