// The organisers' announcements. Chess and chat both hear each one.

import { h } from "./dom.js";
import { t } from "./language.js";
import { closableNotice } from "./popups.js";

/** @type {{ text: string, element: HTMLElement } | null} */
let latest = null;

/**
 * It stays until it is closed, or the next one comes.
 * @param {string} text
 */
export function showAnnouncement(text) {
  if (latest?.text === text && latest.element.isConnected) return;
  latest?.element.remove();
  latest = { text, element: closableNotice(h("b", {}, t("Announcement: ", "Ogłoszenie: ")), text) };
}
