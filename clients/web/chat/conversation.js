// One conversation, with a person or in a room, and the addresses that name them.

import { explain } from "../app/refusals.js";
import { server } from "../app/server.js";
import { child } from "../app/xml.js";

export const ROOMS = `rooms.${server.domain}`;
const MOST_LINES = 500;

/**
 * @typedef {object} ChatLine
 * @property {string} from empty in a note of the page's own
 * @property {string} [author] in a room, the address behind the nickname
 * @property {string} text
 * @property {Date} at
 * @property {boolean} isOwn
 * @property {string | null} [id] of its stanza
 * @property {"pending" | import("../app/connection.js").Outcome} [outcome] of one sent from this page
 */

/**
 * `Ola@localhost/phone` is `ola@localhost` and `phone`.
 * @param {string | null} address
 */
export function split(address) {
  const [bare, ...resource] = (address ?? "").split("/");
  return [bare.toLowerCase(), resource.join("/")];
}

/** @param {string} typed a name or an address */
export function addressOf(typed, domain = server.domain) {
  const [bare] = split(typed.trim().normalize());
  return bare.includes("@") ? bare : `${bare}@${domain}`;
}

/**
 * Where the browser keeps the rooms that an account has joined.
 * @param {string} name
 */
export const roomsKey = (name) => `rooms.${addressOf(name)}`;

/**
 * When it was sent.
 * @param {Element} stanza
 */
export function timeOf(stanza) {
  const stamp = new Date(child(stanza, "delay")?.getAttribute("stamp") ?? NaN);
  return isNaN(+stamp) ? new Date() : stamp;
}

/** @param {ChatLine} own @param {ChatLine} copy */
export function isSameLine(own, copy) {
  return Boolean(own.outcome) && copy.isOwn && own.id === copy.id;
}

export class Conversation {
  /** @type {ChatLine[]} */ lines = [];
  /** @type {Map<string, string>} each resource, or each nickname in a room, and its `show` */ present =
    new Map();
  /** @type {Map<string, string>} in a room that shows them, the account behind each nickname */ accounts =
    new Map();
  subject = "";
  /** In the roster, or a room that the player has joined. */
  isKept = false;
  wantsPresence = false;
  hasHistory = false;

  /** @param {string} address */
  constructor(address) {
    this.address = address;
    this.isRoom = address.endsWith(`@${ROOMS}`);
    const [name, domain] = address.split("@");
    this.name = this.isRoom || domain === server.domain ? name : address;
    /** Its entry in the set of unread conversations. */
    this.key = this.isRoom ? address : this.name;
  }

  /**
   * Anyone may take any nickname, so a block or a report needs an address.
   * @param {string} nickname
   */
  authorOf(nickname) {
    return this.accounts.get(nickname) ?? `${this.address}/${nickname}`;
  }

  get presence() {
    const shows = [...this.present.values()];
    if (!shows.length) return "offline";
    return shows.some((show) => !show || show === "chat") ? "online" : "away";
  }

  /**
   * The server's copy of the player's own line replaces the page's.
   * @param {ChatLine} line
   */
  add(line) {
    const others = this.lines.filter((each) => !isSameLine(each, line));
    this.lines = [...others, line].slice(-MOST_LINES);
  }

  /** The player's lines that the server may not have, which its history must not wipe out. */
  get undelivered() {
    return this.lines.filter(({ outcome }) => outcome && outcome !== "done");
  }

  /** @param {string} text */
  note(text) {
    this.add({ from: "", text, at: new Date(), isOwn: false });
  }

  /** @param {Element} stanza of the type `error` */
  noteError(stanza) {
    const error = child(stanza, "error");
    const code = error?.firstElementChild?.localName ?? "";
    this.note(explain({ code, text: child(error, "text")?.textContent ?? code }));
  }
}
