// Who is at this browser: the one login that every page shares. Each game's connection presents
// the token in its own protocol.

import { Emitter } from "./emitter.js";
import { request, server } from "./server.js";
import { readStored, store } from "./storage.js";

/** @typedef {{ name: string, token: string, isGuest: boolean }} User */
/** @typedef {import("./server.js").Refusal} Refusal */

/** After one of these the stored login is over. */
const DISMISSALS = ["bad-login", "banned", "kicked"];

/** @extends {Emitter<{ change: void, dismissed: Refusal }>} */
class Account extends Emitter {
  /** @type {User | null} */ user = readStored("user");

  /** The user, unless a guest. */
  get member() {
    return this.user?.isGuest ? null : this.user;
  }

  /**
   * @param {"login" | "register" | "guest"} method @param {Record<string, string>} credentials
   * @returns {Promise<Refusal | undefined>}
   */
  async logIn(method, credentials) {
    const { answer, refusal } = await request(method, credentials);
    if (answer) this.#become({ name: answer.name, token: answer.token, isGuest: answer.guest });
    return refusal;
  }

  logOut() {
    this.#become(null);
  }

  /** Swaps the token for a fresh one, so that whoever keeps coming back stays logged in. */
  async renew() {
    const { user } = this;
    if (!user) return;
    const { answer, refusal } = await request("login", { token: user.token });
    if (this.user !== user) return;
    if (refusal) this.heed(refusal);
    else this.#become({ ...user, token: answer.token });
  }

  /**
   * Logs out if the refusal ends the login.
   * @param {Refusal} refusal @returns {boolean} whether it does
   */
  heed(refusal) {
    if (!DISMISSALS.includes(refusal.code)) return false;
    this.logOut();
    this.emit("dismissed", refusal);
    return true;
  }

  /** @param {User | null} user */
  #become(user) {
    const isOther = user?.name !== this.user?.name;
    this.user = user;
    store("user", user);
    if (isOther) this.emit("change");
  }
}

export const account = new Account();

/** Marynarz alone needs no login. */
export const hasLogin = ["chess", "mud", "xmpp"].some((door) => door in server.ports);

// Logging out on a shared computer must leave no other tab logged in.
addEventListener(
  "storage",
  ({ key, newValue }) => key === "tawerna.user" && !newValue && account.logOut(),
);

/**
 * A guest's name without the suffix that the server adds.
 * @param {string} name
 */
export function shortName(name) {
  return name.split("~")[0];
}
