// Who has written, and has not been read yet. Chess and the chat page both hear of a message.

import { account } from "./account.js";
import { showBadge } from "./navbar.js";

/** @type {Set<string>} names in lower case, and the addresses of rooms */
export const unread = new Set();

/** @param {string} sender @param {boolean} isUnread */
export function markUnread(sender, isUnread) {
  unread[isUnread ? "add" : "delete"](sender.toLowerCase());
  showBadge("chat", unread.size);
}

account.on("change", () => unread.forEach((sender) => markUnread(sender, false)));
