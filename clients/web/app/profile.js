// What the server knows of the account: its block list, its groups, and whether it is muted.

import { account } from "./account.js";
import { Emitter } from "./emitter.js";
import { t, when } from "./language.js";
import { hasOutage } from "./outage.js";
import { closableNotice } from "./popups.js";
import { server } from "./server.js";

const REFRESH_EVERY = 15_000;
/** An open connection is told exactly why a login has ended, so it gets this long to hear. */
const WAIT_FOR_REASON = 2000;

/**
 * @typedef {object} Details
 * @property {string} role
 * @property {string[]} groups
 * @property {boolean} supervised
 * @property {number} muted_until in Unix time
 * @property {{ names: string[], addresses: string[] }} blocks
 */

/** @extends {Emitter<{ change: void }>} */
class Profile extends Emitter {
  /** @type {Details | null} */ details = null;

  get blocked() {
    const blocks = this.details?.blocks;
    return blocks ? [...blocks.names, ...blocks.addresses] : [];
  }

  get isOrganiser() {
    return this.details?.role === "organiser";
  }

  /** When the mute ends, if there is one. */
  get mutedUntil() {
    const end = new Date(1000 * (this.details?.muted_until ?? 0));
    return +end > Date.now() ? end : null;
  }

  /** @param {string} who a name or a Jabber address */
  hasBlocked(who) {
    const key = (/** @type {string} */ each) => each.toLowerCase().replace(`@${server.domain}`, "");
    return this.blocked.some((each) => key(each) === key(who));
  }

  async refresh() {
    const user = account.member;
    if (!user) return;
    const { answer, refusal } = await account.request("accounts/me");
    if (account.user?.name !== user.name) return;
    if (answer) this.take(answer);
    else if (refusal?.code === "bad-login")
      setTimeout(() => account.user === user && account.heed(refusal), WAIT_FOR_REASON);
  }

  /** @param {"block" | "unblock"} change @param {string} who a name or a Jabber address */
  async changeBlocks(change, who) {
    const list = /[@.]/.test(who) ? "addresses" : "names";
    const { answer, refusal } = await account.request(`accounts/${change}`, { [list]: [who] });
    if (answer && this.details) this.take({ ...this.details, blocks: answer });
    else if (answer) await this.refresh();
    return refusal;
  }

  /** @param {Details | null} details */
  take(details) {
    this.details = details;
    this.emit("change");
  }
}

export const profile = new Profile();

/** @param {Date} end */
export function muteText(end) {
  return t(
    `An organiser has muted you until ${when(end)}. You can write only to organisers.`,
    `Organizator wyciszył cię do ${when(end)}. Możesz pisać tylko do organizatorów.`,
  );
}

export function followProfile() {
  /** @type {HTMLElement | null} */
  let muteNotice = null;
  let toldOf = 0;
  profile.on("change", () => {
    const end = profile.mutedUntil;
    if (toldOf === (toldOf = Number(end))) return;
    muteNotice?.remove();
    muteNotice = end && closableNotice(muteText(end));
  });
  account.on("change", () => {
    profile.take(null);
    profile.refresh();
  });
  account.on("renewed", () => profile.refresh());
  const refreshIfSeen = () => document.hidden || hasOutage() || profile.refresh();
  document.addEventListener("visibilitychange", refreshIfSeen);
  setInterval(refreshIfSeen, REFRESH_EVERY);
}
