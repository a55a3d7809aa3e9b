// An XMPP stream over WebSocket (RFC 7395): it logs in, binds a resource and pairs IQs with answers.

import { account } from "../app/account.js";
import { Connection, textOf } from "../app/connection.js";
import { language } from "../app/language.js";
import { server } from "../app/server.js";
import { child, parse, xml } from "../app/xml.js";

/** @typedef {import("../app/xml.js").Attributes} Attributes */

const SASL = "urn:ietf:params:xml:ns:xmpp-sasl";
const OPEN = xml("open", {
  xmlns: "urn:ietf:params:xml:ns:xmpp-framing",
  to: server.domain,
  version: "1.0",
  "xml:lang": language,
});

export class XmppStream {
  /** Whether the current session has an address. */
  isBound = false;
  /** @type {Map<string, (answer: Element | undefined) => void>} */ #asked = new Map();
  /** @type {import("../app/server.js").Refusal | null} why the server ended the last stream */ #farewell =
    null;
  /** @type {Connection} */
  connection = new Connection("xmpp", {
    started: () => this.connection.post(OPEN),
    received: (bytes) => this.#receive(parse(textOf(bytes))),
    ended: () => this.#onEnded(),
  });

  /**
   * The listener marks the connection ready once it has restored its rooms, which actions may need.
   * @param {{ bound(): void,  stanza(stanza: Element): void }} listener
   */
  constructor(listener) {
    this.listener = listener;
    this.connection.open();
  }

  /**
   * For what each new session says again.
   * @param {string} name @param {Attributes} [attributes] @param {...string} content
   */
  post(name, attributes, ...content) {
    if (this.isBound) this.connection.post(stanza(name, attributes, ...content));
  }

  /**
   * For what the player does.
   * @param {string} label @param {string} name @param {Attributes} attributes @param {...string} content
   */
  act(label, name, attributes, ...content) {
    return this.connection.send(stanza(name, { id: newId(), ...attributes }, ...content), {
      label,
    });
  }

  /** @param {string} type @param {string} payload @param {string} [to] @returns {Promise<Element | undefined>} the result, if it is one */
  async ask(type, payload, to) {
    if (!this.isBound) return;
    const id = newId();
    this.post("iq", { type, id, to }, payload);
    return new Promise((resolve) => this.#asked.set(id, resolve));
  }

  /** @param {Element} element */
  #receive(element) {
    const name = element.localName;
    if (name === "features" && child(element, "mechanisms")) {
      const [mechanism, token] = ["X-TAWERNA-TOKEN", account.member?.token];
      const proof = btoa(String.fromCharCode(...new TextEncoder().encode(token)));
      this.connection.post(xml("auth", { xmlns: SASL, mechanism }, proof));
    } else if (name === "success") {
      this.#farewell = null;
      this.connection.post(OPEN);
    } else if (name === "error") {
      const text = child(element, "policy-violation") && child(element, "text")?.textContent;
      this.#farewell = text ? { code: "kicked", text } : null;
    } else if (name === "failure")
      account.renew(this.#farewell); // learns why, and logs out if the token is bad
    else if (name === "features") {
      const bind = xml("bind", { xmlns: "urn:ietf:params:xml:ns:xmpp-bind" });
      this.connection.post(stanza("iq", { type: "set", id: "bind" }, bind));
    } else if (name === "iq" && !this.isBound) {
      this.isBound = element.getAttribute("type") === "result";
      if (this.isBound) this.listener.bound();
    } else if (name === "iq") this.#answer(element);
    else if (name === "message" || name === "presence") this.listener.stanza(element);
  }

  /** @param {Element} iq */
  #answer(iq) {
    const [type, id, from] = ["type", "id", "from"].map((name) => iq.getAttribute(name) ?? "");
    if (type === "result" || type === "error") {
      this.#asked.get(id)?.(type === "result" ? iq : undefined);
      this.#asked.delete(id);
      return;
    }
    const isRosterPush = !from.includes("/") && child(iq, "query", "jabber:iq:roster");
    if (isRosterPush) this.listener.stanza(iq);
    if (isRosterPush || child(iq, "ping")) return this.post("iq", { type: "result", id, to: from });
    const condition = xml("service-unavailable", { xmlns: "urn:ietf:params:xml:ns:xmpp-stanzas" });
    this.post("iq", { type: "error", id, to: from }, xml("error", { type: "cancel" }, condition));
  }

  #onEnded() {
    this.isBound = false;
    for (const resolve of this.#asked.values()) resolve(undefined);
    this.#asked.clear();
  }
}

/** Random, so that nobody else can answer it. */
export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** @param {string} name @param {Attributes} [attributes] @param {...string} content */
function stanza(name, attributes, ...content) {
  return xml(name, { xmlns: "jabber:client", ...attributes }, ...content);
}
