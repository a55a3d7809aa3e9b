// Every account and group, which most of the organiser's views need beside their own list.

import { account } from "../app/account.js";
import { h } from "../app/dom.js";
import { nameTag } from "../app/names.js";
import { actions, read } from "./requests.js";

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string} role
 * @property {string} first_name
 * @property {string} surname
 * @property {string[]} groups
 * @property {boolean} supervised
 * @property {boolean} is_banned
 * @property {number} banned_until in Unix time; 0 for no end
 * @property {number} muted_until
 */
/** @typedef {{ players: Player[], groups: { name: string, members: number }[] }} Directory */
/** @typedef {import("../app/server.js").Reply} Reply */

/** In milliseconds. A school's accounts are read at each poll, and 10,000 every 50 s. */
const FRESH_PER_ACCOUNT = 5;

/** @type {{ at: number, reply: Promise<Reply> } | null} */
let cached = null;
let size = 0;

export const forgetDirectory = () => (cached = null);
actions.on("acted", forgetDirectory);
account.on("change", forgetDirectory);

/** @returns {Promise<Reply>} */
async function readPlayers() {
  /** @type {Player[]} */
  const players = [];
  for (;;) {
    const { answer, refusal } = await read("users", { after: players.at(-1)?.name ?? "" });
    if (refusal) return { refusal };
    if (!answer.accounts.length) return { answer: players };
    players.push(...answer.accounts);
  }
}

/**
 * Adds the `Directory` to the answer of a view's own query.
 * @param {Promise<Reply>} [own] @returns {Promise<Reply>}
 */
export async function withDirectory(own) {
  if (!cached || Date.now() - cached.at > size * FRESH_PER_ACCOUNT)
    cached = { at: Date.now(), reply: readPlayers() };
  const replies = await Promise.all([cached.reply, read("groups"), own]);
  const [players, groups, rest] = replies;
  size = players.answer?.length ?? 0;
  const refused = replies.find((reply) => reply?.refusal);
  return refused ?? { answer: { ...rest?.answer, ...groups.answer, players: players.answer } };
}

/** @param {{ first_name: string, surname: string }} person */
export const realName = (person) => `${person.first_name} ${person.surname}`.trim();

/** @param {Directory} directory @param {string} name */
export const findPlayer = ({ players }, name) => players.find((each) => each.name === name);

/**
 * A login, with the real name if there is one.
 * @param {string} name @param {Player} [player]
 */
export function personTag(name, player) {
  const real = player && realName(player);
  return h("span", { class: "person" }, h("b", {}, nameTag(name)), real && h("span", {}, real));
}
