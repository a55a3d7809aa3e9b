// The gateway's HTTP and WebSocket routes. Paths are relative, so a proxy may add a prefix.

import { fill, h } from "./dom.js";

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

/**
 * @param {string} route @param {Record<string, string | number>} [parameters]
 * @returns {Promise<any>} null if the server refuses or is away
 */
export async function query(route, parameters = {}) {
  const search = new URLSearchParams(
    Object.entries(parameters).map(([name, value]) => [name, `${value}`]),
  );
  try {
    const response = await fetch(`api/${route}?${search}`);
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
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
    const answer = (!document.hidden || !drawn) && (await query(route, parameters));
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
