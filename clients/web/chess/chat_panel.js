// The chat beside the board: with the opponent, or with any Jabber address on the server.

import { account } from "../app/account.js";
import { appendToLog, card, fill, followingEnd, form, h, plainInput } from "../app/dom.js";
import { icon } from "../app/icons.js";
import { t } from "../app/language.js";
import { DELETED, shownName } from "../app/names.js";
import { markOutcome } from "../app/outage.js";
import { explain } from "../app/refusals.js";
import { safetyButton } from "../app/safety.js";
import { markUnread } from "../app/unread.js";
import { clientState, isMe, toastMessage } from "./client_state.js";
import { opposite } from "./position.js";
import { session } from "./session.js";

/** @param {AbortSignal} signal @param {import("./match.js").Match} [match] */
export function chatPanel(signal, match) {
  let opponent = opponentIn(match);
  const log = h("div", {
    class: "message-log",
    role: "log",
    tabindex: 0,
    "aria-label": t("Messages", "Wiadomości"),
  });
  const address = t("name or Jabber address", "imię lub adres Jabbera");
  const latest = clientState.messages.at(-1);
  const to = plainInput({
    value: opponent || (latest && (isMe(latest.from) ? latest.to : latest.from)),
    placeholder: address,
    required: true,
  });
  const text = h("input", {
    "aria-label": t("Message", "Wiadomość"),
    placeholder: t("Say something", "Napisz coś"),
    maxlength: 2000,
    autocomplete: "off",
  });
  const problem = h("p", { class: "problem", role: "alert" });

  /** @param {import("./client_state.js").ChatMessage} chatMessage */
  function bubble(chatMessage) {
    const isOwn = isMe(chatMessage.from);
    const other = isOwn ? chatMessage.to : chatMessage.from;
    markUnread(other, false);
    const caption = isOwn ? other !== opponent && `→ ${shownName(other)}` : shownName(other);
    const name =
      caption && h("button", { type: "button", onclick: () => (to.value = other) }, caption);
    const { from: who, text: quote } = chatMessage;
    const safety = safetyButton({ who, quote, place: "chess" });
    return h("div", { class: isOwn ? "bubble own" : "bubble" }, name, h("p", {}, quote), safety);
  }

  async function send() {
    if (!text.value.trim()) return;
    const chatMessage = { from: account.user?.name ?? "", to: to.value.trim(), text: text.value };
    const own = markOutcome(bubble(chatMessage), "pending");
    appendToLog(log, [own]);
    text.value = "";
    fill(problem);
    const outcome = await session.say(chatMessage.to, chatMessage.text);
    if (outcome !== "done") return followingEnd(log, () => markOutcome(own, outcome));
    own.remove();
    if (isMe(chatMessage.from)) clientState.addMessage(chatMessage);
  }

  fill(log, clientState.messages.map(bubble));
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  clientState.on(
    "chatMessage",
    (chatMessage) => {
      if (!to.value) to.value = chatMessage.from;
      appendToLog(log, [bubble(chatMessage)]);
      // On a phone this card is far below the board.
      const isOutOfSight = log.getBoundingClientRect().bottom > innerHeight;
      if (isOutOfSight && !isMe(chatMessage.from)) toastMessage(chatMessage);
    },
    signal,
  );
  match?.on(
    "change",
    () => {
      const renamed = opponentIn(match);
      if (to.value === opponent && renamed !== opponent) to.value = renamed;
      opponent = renamed;
    },
    signal,
  );
  session.on(
    "message",
    (message) => {
      if (message.kind !== "error" || message.attributes.request !== "message") return;
      fill(problem, t("Not delivered. ", "Nie dostarczono. "), explain(message));
    },
    signal,
  );

  const submit = h(
    "button",
    { class: "primary square", "aria-label": t("Send", "Wyślij") },
    icon("send"),
  );
  const recipient = h("label", { class: "row recipient" }, t("To", "Do"), to);
  return card(
    t("Chat", "Czat"),
    "chat-panel",
    log,
    problem,
    form("compose", send, recipient, h("div", { class: "row" }, text, submit)),
  );
}

/** @param {import("./match.js").Match} [match] @returns {string} empty if there is none */
function opponentIn(match) {
  const name = match?.side ? match.attributes[opposite(match.side)] : "";
  return name === DELETED ? "" : name;
}
