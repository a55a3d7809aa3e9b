// The chat's state: contacts, rooms and what has been said, kept in step with the server.

import { showAnnouncement } from "../app/announcements.js";
import { Emitter } from "../app/emitter.js";
import { t } from "../app/language.js";
import { profile } from "../app/profile.js";
import { server } from "../app/server.js";
import { readStored, store } from "../app/storage.js";
import { markUnread, unread } from "../app/unread.js";
import { child, escaped, xml } from "../app/xml.js";
import {
  addressOf,
  Conversation,
  isSameLine,
  ROOMS,
  roomsKey,
  split,
  timeOf,
} from "./conversation.js";
import { newId, XmppStream } from "./xmpp_stream.js";

const ROSTER = "jabber:iq:roster";
const ARCHIVE = "urn:xmpp:mam:2";
const CARBONS = "urn:xmpp:carbons:2";
const MUC = "http://jabber.org/protocol/muc";

/** @extends {Emitter<{ change: void }>} */
export class ChatClient extends Emitter {
  /** @type {Map<string, Conversation>} */ conversations = new Map();
  /** @type {Conversation | null} the one on the screen */ reading = null;
  /** @type {Map<string, Element[]>} what each archive query has found so far */ #found = new Map();
  #queries = 0;
  stream = new XmppStream({
    bound: () => this.#restore(),

    stanza: (stanza) => {
      if (stanza.localName === "message") this.#onMessage(stanza);
      else if (stanza.localName === "presence") this.#onPresence(stanza);
      else this.#onRoster(stanza);
      this.emit("change");
    },
  });

  /** @param {string} name  */
  constructor(name) {
    super();

    this.name = name;
    this.address = addressOf(name);
    for (const room of readStored(roomsKey(name)) ?? []) this.with(room).isKept = true;
  }

  /** @param {string} address */
  with(address) {
    const conversation = this.conversations.get(address) ?? new Conversation(address);
    this.conversations.set(address, conversation);
    return conversation;
  }

  /** @param {Conversation | null} conversation */
  read(conversation) {
    this.reading = conversation;
    if (!conversation) return;
    markUnread(conversation.key, false);
    if (conversation.isRoom && !conversation.isKept) this.#join(conversation);
    if (!conversation.isRoom && !conversation.hasHistory) this.#fetchHistory(conversation);
  }

  /** @param {Conversation} conversation @param {string} text */
  async say(conversation, text) {
    const [id, type] = [newId(), conversation.isRoom ? "groupchat" : "chat"];
    const subject = conversation.isRoom && text.match(/^\/(?:topic|temat) (.+)/)?.[1];
    const content = xml(subject ? "subject" : "body", {}, escaped(subject || text));
    /** @type {import("./conversation.js").ChatLine} */
    const line = { from: this.name, text, at: new Date(), isOwn: true, id, outcome: "pending" };
    if (!subject) conversation.add(line);
    this.emit("change");
    line.outcome = await this.stream.act(
      text,
      "message",
      { to: conversation.address, type, id },
      content,
    );
    this.emit("change");
  }

  /**
   * Asks to see a person's presence, and lets them see the player's if they have asked.
   * @param {Conversation} person
   */
  async addContact(person) {
    const label = t(`Adding ${person.name} to contacts`, `Dodanie do kontaktów: ${person.name}`);
    const types = person.wantsPresence ? ["subscribed", "subscribe"] : ["subscribe"];
    const sent = types.map((type) =>
      this.stream.act(label, "presence", { to: person.address, type }),
    );
    if ((await Promise.all(sent))[0] === "done") person.wantsPresence = false;
    this.emit("change");
  }

  /**
   * Leaves a room, drops a contact or refuses a request.
   * @param {Conversation} conversation @returns {Promise<boolean>} whether it is done
   */
  async leave(conversation) {
    const { address: to, name, isRoom, isKept } = conversation;
    const label = isRoom
      ? t(`Leaving #${name}`, `Wyjście z #${name}`)
      : t(`Removing ${name}`, `Usunięcie: ${name}`);
    const removal = xml(
      "query",
      { xmlns: ROSTER },
      xml("item", { jid: to, subscription: "remove" }),
    );
    const presence = isRoom
      ? { to: `${to}/${this.name}`, type: "unavailable" }
      : { to, type: "unsubscribed" };
    const outcome = await (isKept && !isRoom
      ? this.stream.act(label, "iq", { type: "set" }, removal)
      : this.stream.act(label, "presence", presence));
    if (outcome !== "done") return false;
    this.conversations.delete(to);
    this.#rememberRooms();
    this.emit("change");
    return true;
  }

  /** Brings a new session to where the last one was. */
  async #restore() {
    const rooms = [...this.conversations.values()].filter(({ isRoom, isKept }) => isRoom && isKept);
    for (const conversation of this.conversations.values()) {
      conversation.present.clear();
      conversation.hasHistory = false;
    }
    this.stream.ask("set", xml("enable", { xmlns: CARBONS }));
    this.#onRoster(await this.stream.ask("get", xml("query", { xmlns: ROSTER })));
    if (!this.stream.isBound) return;
    this.stream.post("presence");
    for (const room of rooms) this.#join(room);
    this.stream.connection.markReady();
    this.read(this.reading);
    for (const sender of unread) this.with(addressOf(sender));
    const listed = await this.stream.ask(
      "get",
      xml("query", { xmlns: "http://jabber.org/protocol/disco#items" }),
      ROOMS,
    );
    for (const item of child(listed, "query")?.children ?? [])
      if (item.hasAttribute("jid")) this.with(split(item.getAttribute("jid"))[0]);
    for (const forwarded of await this.#search()) this.#unwrap(forwarded); // for whom the player has talked with lately
    this.emit("change");
  }

  /** @param {Conversation} room */
  #join(room) {
    room.isKept = true;
    room.lines = room.undelivered; // the room repeats the rest

    this.#rememberRooms();
    this.stream.post("presence", { to: `${room.address}/${this.name}` }, xml("x", { xmlns: MUC }));
  }

  #rememberRooms() {
    const rooms = [...this.conversations.values()].filter(({ isRoom, isKept }) => isRoom && isKept);
    store(
      roomsKey(this.name),
      rooms.map(({ address }) => address),
    );
  }

  /**
   * The newest messages of the archive.
   * @param {string} [peer]
   */
  async #search(peer) {
    const queryid = `a${++this.#queries}`;
    const field = (/** @type {string} */ name, /** @type {string} */ value) =>
      xml("field", { var: name }, xml("value", {}, escaped(value)));
    const filter = peer
      ? xml(
          "x",
          { xmlns: "jabber:x:data", type: "submit" },
          field("FORM_TYPE", ARCHIVE),
          field("with", peer),
        )
      : "";
    const newest = xml(
      "set",
      { xmlns: "http://jabber.org/protocol/rsm" },
      xml("max", {}, "50"),
      xml("before"),
    );
    /** @type {Element[]} */
    const found = [];
    this.#found.set(queryid, found);
    await this.stream.ask("set", xml("query", { xmlns: ARCHIVE, queryid }, filter, newest));
    this.#found.delete(queryid);
    return found;
  }

  /** @param {Conversation} person */
  async #fetchHistory(person) {
    if (!this.stream.connection.isReady) return;
    person.hasHistory = true;
    const earlier = new Set(person.lines);
    for (const line of person.undelivered) earlier.delete(line);
    const archived = (await this.#search(person.address)).flatMap(
      (forwarded) => this.#unwrap(forwarded)?.line ?? [],
    );
    const isMissing = (/** @type {import("./conversation.js").ChatLine} */ line) =>
      !earlier.has(line) &&
      !archived.some((copy) =>
        line.isOwn ? isSameLine(line, copy) : copy.from === line.from && copy.text === line.text,
      );
    if (archived.length) person.lines = [...archived, ...person.lines.filter(isMissing)];
    this.emit("change");
  }

  /** @param {Element | undefined} forwarded */
  #unwrap(forwarded) {
    const message = child(forwarded, "message");
    return forwarded && message && this.#direct(message, timeOf(forwarded));
  }

  /** @param {Element} message between two people @param {Date} at */
  #direct(message, at) {
    const text = child(message, "body")?.textContent;
    if (!text) return;
    const [[from], [to]] = [split(message.getAttribute("from")), split(message.getAttribute("to"))];
    const isOwn = from === this.address;
    const conversation = this.with(isOwn ? to : from);
    const id = message.getAttribute("id");
    return {
      conversation,
      line: { from: isOwn ? this.name : conversation.name, text, at, isOwn, id },
    };
  }

  /** @param {Element} message */
  #onMessage(message) {
    const [from, nickname] = split(message.getAttribute("from"));
    const type = message.getAttribute("type");
    if (type === "error") {
      profile.refresh(); // the cause may be a mute
      return this.with(from).noteError(message);
    }
    if (type === "headline" && from === server.domain) {
      // It tells of a mute, which has a notice of its own, or is an announcement, as chess hears too.
      if ("chess" in server.ports) return void profile.refresh();
      return showAnnouncement(child(message, "body")?.textContent ?? "");
    }
    if (type === "groupchat") return this.#onRoomMessage(message, from, nickname);
    // Only the server, speaking for this account, may forward.
    const wrapper =
      (!from || from === this.address) &&
      (child(message, "result", ARCHIVE) ??
        child(message, "sent", CARBONS) ??
        child(message, "received", CARBONS));
    const forwarded = wrapper ? child(wrapper, "forwarded") : undefined;
    if (wrapper && forwarded && wrapper.localName === "result")
      return void this.#found.get(wrapper.getAttribute("queryid") ?? "")?.push(forwarded);
    const said = forwarded ? this.#unwrap(forwarded) : this.#direct(message, timeOf(message));
    if (!said) return;
    if (said.conversation.isRoom)
      Object.assign(said.line, {
        from: t(`${nickname}, privately`, `${nickname}, prywatnie`),
        author: said.conversation.authorOf(nickname),
      });
    said.conversation.add(said.line);
    if (!said.line.isOwn) markUnread(said.conversation.key, said.conversation !== this.reading);
  }

  /** @param {Element} message @param {string} address @param {string} from */
  #onRoomMessage(message, address, from) {
    const room = this.conversations.get(address);
    if (!room?.isRoom) return;
    const text = child(message, "body")?.textContent;
    if (!text) return void (room.subject = child(message, "subject")?.textContent ?? room.subject);
    const id = message.getAttribute("id");
    // The nickname of an earlier message may have passed to someone else.
    const isLive = !child(message, "delay");
    const author = isLive ? room.authorOf(from) : accountIn(message) || `${address}/${from}`;
    room.add({ from, author, text, at: timeOf(message), isOwn: from === this.name, id });
    if (isLive) markUnread(room.key, room !== this.reading);
  }

  /** @param {Element} presence */
  #onPresence(presence) {
    const [from, resource] = split(presence.getAttribute("from"));
    const type = presence.getAttribute("type");
    if (type === "subscribe") return this.#onRequest(this.with(from));
    const conversation = this.conversations.get(from);
    if (!conversation) return;
    const codes = [...(child(presence, "x", `${MUC}#user`)?.children ?? [])].map((status) =>
      status.getAttribute("code"),
    );
    if (!type) conversation.present.set(resource, child(presence, "show")?.textContent ?? "");
    else if (type === "unavailable" && resource) conversation.present.delete(resource);
    else if (type === "unavailable") conversation.present.clear();
    else if (type === "error") conversation.noteError(presence);
    if (!conversation.isRoom) return;
    if (!type && accountIn(presence)) conversation.accounts.set(resource, accountIn(presence));
    else conversation.accounts.delete(resource);
    if (codes.includes("201"))
      this.stream.ask(
        "set",
        xml(
          "query",
          { xmlns: `${MUC}#owner` },
          xml("x", { xmlns: "jabber:x:data", type: "submit" }),
        ),
        from,
      );
    if (type === "error" || (codes.includes("110") && codes.includes("307"))) {
      if (type !== "error")
        conversation.note(t("You were asked to leave the room.", "Wyproszono cię z pokoju."));
      conversation.present.clear();
      conversation.isKept = false;
      this.#rememberRooms();
    }
  }

  /**
   * Someone whom the player has added is answered at once.
   * @param {Conversation} person
   */
  #onRequest(person) {
    if (person.isKept)
      return this.stream.post("presence", { to: person.address, type: "subscribed" });
    person.wantsPresence = true;
    markUnread(person.key, person !== this.reading);
  }

  /** @param {Element | undefined} iq */
  #onRoster(iq) {
    for (const item of child(iq, "query")?.children ?? []) {
      const [address] = split(item.getAttribute("jid"));
      const subscription = item.getAttribute("subscription") ?? "none";
      if (subscription === "remove") this.conversations.delete(address);
      else this.with(address).isKept = subscription !== "none" || item.hasAttribute("ask");
    }
  }
}

/**
 * The address of whoever is behind a room's stanza. Empty if the room does not say.
 * @param {Element} stanza
 */
function accountIn(stanza) {
  return split(child(child(stanza, "x", `${MUC}#user`), "item")?.getAttribute("jid") ?? "")[0];
}
