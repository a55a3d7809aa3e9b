// The player's invitations, games and messages, kept up to date on whichever page is open.

import { account } from "../app/account.js";
import { button, h } from "../app/dom.js";
import { Emitter } from "../app/emitter.js";
import { iconButton } from "../app/icons.js";
import { t } from "../app/language.js";
import { isGuestName, nameTag, shownName } from "../app/names.js";
import { showBadge } from "../app/navbar.js";
import { notice, toast } from "../app/popups.js";
import { explain } from "../app/refusals.js";
import { readStored, store } from "../app/storage.js";
import { markUnread } from "../app/unread.js";
import { turnOf } from "./position.js";
import { session } from "./session.js";
import { terms } from "./wording.js";

/** @typedef {Record<string, string>} Attributes the attributes of an `invite` or a `game` */
/** @typedef {{ from: string, to: string, text: string }} ChatMessage */

const MOST_NOTICES = 3;
const MOST_MESSAGES = 100;

/** @extends {Emitter<{ change: void, chatMessage: ChatMessage }>} */
class ClientState extends Emitter {
  /** @type {Map<string, Attributes>} */ invitations = new Map();
  /** @type {Map<string, Attributes>} the player's own, in play */ games = new Map();
  /** @type {ChatMessage[]} */ messages = readStored("remarks") ?? [];

  /** @param {ChatMessage} chatMessage */
  addMessage(chatMessage) {
    this.messages = [...this.messages, chatMessage].slice(-MOST_MESSAGES);
    store("remarks", this.messages);
    this.emit("chatMessage", chatMessage);
  }
}

export const clientState = new ClientState();

/** @type {Map<string, HTMLElement>} */
const invitationNotices = new Map();

/** @param {string} name */
export const isMe = (name) => name === account.user?.name;
/** @param {Attributes} game */
export const isMyTurn = (game) => isMe(game[turnOf(game.fen)]);
/** @param {string} id */
export const pageOf = (id) => `#/chess/${encodeURIComponent(id)}`;

/** @param {Attributes} invitation */
export function invitationButtons({ game, from, to }, size = "small") {
  if (isMe(from))
    return [button(t("Withdraw", "Wycofaj"), () => session.act("cancel", { game }), size)];
  return [
    button(t("Accept", "Przyjmij"), () => accept(game), `primary ${size}`),
    Boolean(to) && button(t("Decline", "Odrzuć"), () => session.act("decline", { game }), size),
  ];
}

/** @param {string} game */
export function accept(game) {
  if (!session.isDown) location.hash = pageOf(game);
  return session.act("accept", { game });
}

/** @param {Attributes} invitation */
function showInvitationNotice(invitation) {
  const { game, from } = invitation;
  const shown = invitationNotices.get(game);
  shown?.querySelector("b")?.replaceChildren(shownName(from)); // a guest may have registered
  if (shown || invitationNotices.size >= MOST_NOTICES || location.hash === pageOf(game)) return;
  const text = h(
    "span",
    {},
    h("b", {}, shownName(from)),
    t(" invites you: ", " zaprasza cię: "),
    terms(invitation, false),
  );
  const later = iconButton("close", t("Later", "Później"), () =>
    invitationNotices.get(game)?.remove(),
  );
  invitationNotices.set(game, notice(text, invitationButtons(invitation), later));
}

/** @param {string} game */
function removeInvitation(game) {
  invitationNotices.get(game)?.remove();
  invitationNotices.delete(game);
  return clientState.invitations.delete(game);
}

/** @param {Attributes} game */
function onGame(game) {
  if (removeInvitation(game.id) && location.hash !== pageOf(game.id)) {
    if (location.hash === "#/chess") location.hash = pageOf(game.id);
    else
      toast(
        h("a", { href: pageOf(game.id) }, t("Your game has begun.", "Twoja partia się zaczęła.")),
      );
  }
  if (!game.result && (isMe(game.white) || isMe(game.black))) clientState.games.set(game.id, game);
}

/** @param {Record<string, string>} attributes @param {string} text */
function onChatMessage({ from, to, stamp }, text) {
  clientState.addMessage({ from, to, text });
  const isGuest = isGuestName(from);
  // The chat page gets its own copy, except of what a guest says and what has waited for a login.
  const isInChat = location.hash.startsWith("#/chat") && !isGuest && !stamp;
  if (isMe(from) || isInChat || document.querySelector(".chat-panel")) return;
  markUnread(from, !isGuest);
  toastMessage({ from, to, text });
}

/** @param {ChatMessage} chatMessage */
export function toastMessage({ from, text }) {
  toast(
    h(
      "span",
      { class: "said" },
      h("b", {}, nameTag(from)),
      h("span", { class: "clip" }, `: ${text}`),
    ),
  );
}

/** @param {import("./session.js").Message} message */
function onMessage(message) {
  const { kind, attributes, text } = message;
  const playing = clientState.games.get(attributes.game);
  if (kind === "invite" && (attributes.to || isMe(attributes.from))) {
    clientState.invitations.set(attributes.game, attributes);
    if (!isMe(attributes.from)) showInvitationNotice(attributes);
  } else if (kind === "decline" || kind === "cancel") removeInvitation(attributes.game);
  else if (kind === "game") onGame(attributes);
  else if (kind === "move" && playing) playing.fen = attributes.fen;
  else if (kind === "end") clientState.games.delete(attributes.game);
  else if (kind === "message") return onChatMessage(attributes, text);
  else if (kind === "error" && !isShownElsewhere(message)) return toast(explain(message));
  else return;
  changed();
}

/** @param {import("./session.js").Message} error */
function isShownElsewhere({ code, attributes: { request, game } }) {
  const isRepeat = ["wrong-ply", "not-your-turn"].includes(code);
  if (request === "move") return isRepeat || location.hash === pageOf(game);
  if (request === "message") return Boolean(document.querySelector(".chat-panel"));
  return !request || request === "watch";
}

function changed() {
  const invited = [...clientState.invitations.values()].filter(({ from }) => !isMe(from));
  showBadge("chess", invited.length + [...clientState.games.values()].filter(isMyTurn).length);
  clientState.emit("change");
}

function clearGames() {
  for (const game of clientState.invitations.keys()) removeInvitation(game);
  clientState.games.clear();
  changed();
}

export function startClientState() {
  session.on("message", onMessage);
  session.on("login", clearGames);
  account.on("change", (formerName) => {
    clearGames();
    const renamed = (/** @type {string} */ name) =>
      name === formerName ? (account.user?.name ?? "") : name;
    clientState.messages = formerName
      ? clientState.messages.map(({ from, to, text }) => ({
          from: renamed(from),
          to: renamed(to),
          text,
        }))
      : [];
    store("remarks", formerName ? clientState.messages : null);
  });
}
