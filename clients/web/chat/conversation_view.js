// One conversation on the screen.

import { button, fill, followingEnd, form, h, hint } from "../app/dom.js";
import { icon } from "../app/icons.js";
import { t, when } from "../app/language.js";
import { markOutcome } from "../app/outage.js";
import { safetyButton } from "../app/safety.js";
import { server } from "../app/server.js";
import { openInvitation } from "../chess/invite_dialog.js";

/** @typedef {import("./conversation.js").ChatLine} ChatLine */

/**
 * @param {import("./chat_client.js").ChatClient} client
 * @param {import("./conversation.js").Conversation} conversation @param {AbortSignal} signal
 */
export function conversationView(client, conversation, signal) {
  const { name, isRoom } = conversation;
  const log = h("div", {
    class: "message-log",
    role: "log",
    tabindex: 0,
    "aria-label": t("Messages", "Wiadomości"),
  });
  const [about, actions] = [h("div"), h("div", { class: "row wrap end" })];
  const text = h("input", {
    "aria-label": t("Message", "Wiadomość"),
    placeholder: t("Say something", "Napisz coś"),
    autofocus: true,
    autocomplete: "off",
    maxlength: 4000,
  });
  const submit = h(
    "button",
    { class: "primary square", "aria-label": t("Send", "Wyślij") },
    icon("send"),
  );
  /** @type {Map<ChatLine, { element: HTMLElement, outcome?: string }>} */
  const bubbles = new Map();
  const safety = !isRoom && name !== server.domain && safetyButton({ who: name, place: "chat" });
  let drawn = "";

  async function leave() {
    if ((await client.leave(conversation)) && !signal.aborted) location.hash = "#/chat";
  }

  /** Touches only the lines that have changed, so that a screen reader says each once. */
  function drawLines() {
    const current = new Set(conversation.lines);
    for (const [line, { element, outcome }] of bubbles) {
      if (current.has(line) && line.outcome === outcome) continue;
      element.remove();
      bubbles.delete(line);
    }
    conversation.lines.forEach((line, index) => {
      if (bubbles.has(line)) return;
      const element = markOutcome(bubble(line, conversation), line.outcome ?? "done");
      bubbles.set(line, { element, outcome: line.outcome });
      log.insertBefore(element, log.children[index] ?? null);
    });
  }

  function buttons() {
    if (isRoom) return [button(t("Leave", "Wyjdź"), leave, "small")];
    const add = (/** @type {string} */ label) =>
      button(label, () => client.addContact(conversation), "primary small");
    if (conversation.wantsPresence)
      return [
        add(t("Accept the contact", "Przyjmij do kontaktów")),
        button(t("Refuse", "Odmów"), leave, "small"),
      ];
    const play = button([icon("chess"), t("Play", "Zagraj")], () => openInvitation(name), "small");
    return [
      play,
      conversation.isKept
        ? button(t("Remove", "Usuń"), leave, "small")
        : add(t("Add to contacts", "Dodaj do kontaktów")),
    ];
  }

  function draw() {
    const { subject, present, isKept, wantsPresence } = conversation;
    followingEnd(log, drawLines);
    const here = isRoom
      ? `${t("Here", "Obecni")}: ${[...present.keys()].sort().join(", ")}`
      : conversation.address;
    fill(about, Boolean(subject) && h("p", {}, subject), hint(here));
    if (drawn !== (drawn = `${isKept} ${wantsPresence}`)) fill(actions, buttons(), safety);
  }

  function send() {
    if (text.value.trim()) client.say(conversation, text.value);
    text.value = "";
    log.scrollTop = log.scrollHeight;
  }

  client.on("change", draw, signal);
  draw();
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  const back = h(
    "a",
    {
      class: "button quiet square back",
      href: "#/chat",
      "aria-label": t("All conversations", "Wszystkie rozmowy"),
    },
    icon("back"),
  );
  const title = h(
    "div",
    { class: "grow" },
    h("h2", { class: "clip" }, isRoom ? `#${name}` : name),
    about,
  );
  return h(
    "section",
    { class: "card conversation" },
    h("header", { class: "row" }, back, title, actions),
    log,
    form("row", send, text, submit),
  );
}

/** @param {ChatLine} line @param {import("./conversation.js").Conversation} conversation */
function bubble({ from, author = from, text, at, isOwn }, { isRoom, address }) {
  if (!from) return h("p", { class: "hint note" }, text);
  const time = h("time", { datetime: at.toISOString() }, when(at));
  return h(
    "div",
    { class: isOwn ? "bubble own" : "bubble" },
    isRoom && !isOwn && h("b", {}, from),
    h("p", {}, linked(text), time),
    !isOwn &&
      from !== server.domain &&
      safetyButton({ who: author, label: from, quote: text, place: isRoom ? address : "chat" }),
  );
}

/**
 * Web addresses become links, as in an invitation to chess.
 * @param {string} text
 */
function linked(text) {
  const parts = text.split(/(https?:\/\/[^\s<>"]*[^\s<>".,!?)])/);
  return parts.map((part, index) => (index % 2 ? link(part) : part));
}

/**
 * The server may call itself by another name than this browser does, and a login does not follow
 * from one name to another. So a link to these pages keeps only its route.
 * @param {string} address
 */
function link(address) {
  const [base, route] = address.split("/#/");
  const own = server.public_url || `${location.protocol}//${server.domain}:${server.ports.web}`;
  if (base === own && route) return h("a", { href: `#/${route}` }, address);
  return h("a", { href: address, target: "_blank", rel: "noopener" }, address);
}
