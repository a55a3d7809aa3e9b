import { account } from "../app/account.js";
import { fill, form, h, hint, plainInput } from "../app/dom.js";
import { icon } from "../app/icons.js";
import { t } from "../app/language.js";
import { loginForm, loginPage } from "../app/login_form.js";
import { isGuestName } from "../app/names.js";
import { liveQuery } from "../app/polling.js";
import { server } from "../app/server.js";
import { unread } from "../app/unread.js";
import { ChatClient } from "./chat_client.js";
import { addressOf, ROOMS } from "./conversation.js";
import { conversationView } from "./conversation_view.js";

/** @typedef {import("./conversation.js").Conversation} Conversation */

/** @type {ChatClient | null} stays connected on other pages too */
let sharedClient = null;

/** @param {string} address */
const pageOf = (address) => `#/chat/${encodeURIComponent(address)}`;

/** @param {import("../app/main.js").Route} route */
export function show({ detail, signal }) {
  if (!account.member) {
    const title = t("Chat needs an account", "Do czatu potrzebne jest konto");
    return loginPage("chat", title, loginForm(["login", "register"]));
  }
  const client = (sharedClient ??= new ChatClient(account.member.name));
  const current = detail ? client.with(addressOf(detail)) : null;
  client.read(current);
  signal.addEventListener("abort", () => client.read(null));

  const pick = t(
    "Choose a person or a room, or type a name to begin.",
    "Wybierz osobę lub pokój albo wpisz imię, aby zacząć.",
  );
  const own = h(
    "p",
    { class: "hint" },
    t("Your Jabber address is ", "Twój adres Jabbera to "),
    h("b", {}, client.address),
  );
  return h(
    "div",
    { class: `page filled chat ${current ? "reading" : ""}` },
    h(
      "nav",
      { class: "card contacts", "aria-label": t("Conversations", "Rozmowy") },
      conversationList(client, false, signal),
      conversationList(client, true, signal),
      "chess" in server.ports &&
        liveQuery(signal, "chess/who", {}, (who) => onlinePeople(who.players, client.name)),
    ),
    current
      ? conversationView(client, current, signal)
      : h("section", { class: "card conversation blank" }, icon("chat"), h("h2", {}, pick), own),
  );
}

/** @param {ChatClient} client @param {boolean} ofRooms @param {AbortSignal} signal */
function conversationList(client, ofRooms, signal) {
  const label = ofRooms
    ? t("Join or create a room", "Wejdź lub załóż pokój")
    : t("Name or Jabber address", "Imię lub adres Jabbera");
  const input = plainInput({ placeholder: label, "aria-label": label, required: true });
  const open = () =>
    (location.hash = pageOf(
      ofRooms
        ? addressOf(input.value.trim().replace(/^#/, "").replace(/\s+/g, "-"), ROOMS)
        : addressOf(input.value),
    ));
  const list = h("ul");
  let drawn = "";

  function draw() {
    const rank = (/** @type {Conversation} */ each) =>
      `${each.presence === "offline" ? 1 : 0}${each.name}`;
    const shown = [...client.conversations.values()]
      .filter(({ isRoom }) => isRoom === ofRooms)
      .sort((one, other) => rank(one).localeCompare(rank(other)));
    const state = JSON.stringify(
      shown.map((each) => [each.address, each.presence, unread.has(each.key)]),
    );
    if (drawn !== (drawn = state))
      fill(
        list,
        shown.length
          ? shown.map((each) => entry(each, each === client.reading))
          : h("li", {}, hint(t("None yet.", "Na razie pusto."))),
      );
  }
  client.on("change", draw, signal);
  draw();
  const go = h("button", { class: "square", "aria-label": t("Open", "Otwórz") }, icon("plus"));
  return h(
    "section",
    {},
    h("h2", {}, ofRooms ? t("Rooms", "Pokoje") : t("People", "Osoby")),
    list,
    form("row", open, input, go),
  );
}

/**
 * Accounts that are online, as suggestions of whom to write to.
 * @param {{ name: string }[]} players @param {string} own
 */
function onlinePeople(players, own) {
  const others = players.filter(({ name }) => name !== own && !isGuestName(name)).slice(0, 30);
  const chips = others.map(({ name }) =>
    h("a", { class: "chip", href: pageOf(addressOf(name)) }, h("span", { class: "clip" }, name)),
  );
  return (
    chips.length > 0 &&
    h(
      "section",
      {},
      h("h2", {}, t("In the tavern", "W tawernie")),
      h("div", { class: "row wrap" }, chips),
    )
  );
}

const PRESENCES = {
  online: t("online", "w sieci"),
  away: t("away", "zaraz wraca"),
  offline: t("offline", "poza siecią"),
};

/** @param {Conversation} conversation @param {boolean} isCurrent */
function entry({ address, name, key, isRoom, presence }, isCurrent) {
  const sign = isRoom
    ? h("span", { class: "hint" }, "#")
    : h("span", { class: `dot ${presence}`, role: "img", "aria-label": PRESENCES[presence] });
  const news = unread.has(key) && h("span", { class: "badge" }, t("new", "nowe"));
  return h(
    "li",
    {},
    h(
      "a",
      { class: "row", href: pageOf(address), "aria-current": isCurrent && "page" },
      sign,
      h("span", { class: "grow clip" }, name),
      news,
    ),
  );
}

account.on("change", () => {
  sharedClient?.stream.connection.close();
  sharedClient = null;
});
