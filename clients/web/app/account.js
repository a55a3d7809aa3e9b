// Who is at this browser: the one login that every page shares. Each game's connection presents
// the token in its own protocol.

import { Emitter } from "./emitter.js";
import { t } from "./language.js";
import { request, server } from "./server.js";
import { readStored, store } from "./storage.js";

/**
 * @typedef {object} User
 * @property {string} name
 * @property {string} token
 * @property {boolean} isGuest
 * @property {number} [changedAt] when a tab of this browser last set out to change the password
 */
/** @typedef {import("./server.js").Refusal} Refusal */
/** @typedef {Refusal & { wasGuest: boolean }} Dismissal */

/** After one of these the stored login is over. */
const DISMISSALS = ["bad-login", "banned", "kicked"];

/**
 * `change` carries the earlier name if the person is still the same: a guest who has registered,
 * or someone with a new password. `left` is for forgetting what is kept under a name that may
 * have passed to someone else.
 * @extends {Emitter<{ change: string | null, renewed: void, dismissed: Dismissal, left: string }>}
 */
class Account extends Emitter {
  /** @type {User | null} */ user = readStored("user");
  /** While this tab's own request is ending the login, it expects to be dismissed. */
  #isRevoking = false;

  /** The user, unless a guest. */
  get member() {
    return this.user?.isGuest ? null : this.user;
  }

  /**
   * Asks `/api` as this user.
   * @param {string} route @param {object} [body] @param {number} [timeout]
   */
  request(route, body, timeout) {
    return request(route, body, { token: this.user?.token, timeout });
  }

  /**
   * A guest who registers keeps the games.
   * @param {"login" | "register" | "guest"} method @param {Record<string, string>} credentials
   * @returns {Promise<Refusal | undefined>}
   */
  async logIn(method, credentials) {
    const guest = method === "register" && this.user?.isGuest ? this.user : null;
    const { answer, refusal } = await request(method, {
      ...credentials,
      guest_token: guest?.token,
    });
    if (!answer) return refusal;
    if (method === "register") this.emit("left", answer.name);
    this.#become({ name: answer.name, token: answer.token, isGuest: answer.guest }, guest?.name);
  }

  /** @param {Refusal | null} why is for the browser's other tabs, unless the user chose it */
  logOut(why = null) {
    store("dismissal", why);
    this.#become(null);
  }

  /**
   * Swaps the token for a fresh one, so that whoever keeps coming back stays logged in.
   * @param {Refusal | null} [why] to tell the user, should the token be refused
   */
  async renew(why) {
    const { user } = this;
    if (!user) return;
    const { answer, refusal } = await request("login", { token: user.token });
    if (this.user !== user) return;
    if (refusal) return void this.heed(refusal.code === "bad-login" ? (why ?? refusal) : refusal);
    this.#become({ ...user, token: answer.token });
    this.emit("renewed");
  }

  /** @param {string} old @param {string} fresh */
  async changePassword(old, fresh) {
    if (!this.user) return;
    // Stored first, so that the other tabs, once dismissed, leave this tab's login alone.
    const user = { ...this.user, changedAt: Date.now() };
    this.#become(user);
    const { answer, refusal } = await this.#revoke("accounts/password", { old, new: fresh });
    if (answer) this.#become({ ...user, token: answer.token }, user.name);
    return refusal;
  }

  /** @param {string} password */
  async remove(password) {
    const { refusal } = await this.#revoke("accounts/delete", { password });
    const text = t("Your account has been deleted.", "Twoje konto zostało usunięte.");
    if (!refusal) this.heed({ code: "kicked", text });
    return refusal;
  }

  /**
   * Logs out if the refusal ends the login.
   * @param {Refusal} refusal @returns {boolean} whether it does
   */
  heed({ code, text }) {
    if (!DISMISSALS.includes(code)) return false;
    const { user } = this;
    if (!user || this.#isRevoking) return true;
    if ((readStored("user")?.changedAt ?? 0) > (user.changedAt ?? 0)) {
      this.user = null;
      this.emit("change");
    } else {
      this.emit("left", user.name);
      this.logOut({ code, text });
    }
    this.emit("dismissed", { code, text, wasGuest: user.isGuest });
    return true;
  }

  /** @param {string} route @param {object} body */
  async #revoke(route, body) {
    this.#isRevoking = true;
    return this.request(route, body).finally(() => (this.#isRevoking = false));
  }

  /** @param {User | null} user @param {string} [formerName] */
  #become(user, formerName) {
    const isOther = user?.name !== this.user?.name;
    this.user = user;
    store("user", user);
    if (isOther || formerName) this.emit("change", formerName);
  }
}

export const account = new Account();

/** Marynarz alone needs no login. */
export const hasLogin = ["chess", "mud", "xmpp"].some((door) => door in server.ports);

// Logging out on a shared computer must leave no other tab logged in.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== "tawerna.user" || newValue) return;
  const why = readStored("dismissal");
  if (!(why && account.heed(why))) account.logOut();
});
