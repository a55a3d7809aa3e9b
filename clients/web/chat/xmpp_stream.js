// An XMPP stream over WebSocket (RFC 7395): it logs in, binds a resource and pairs IQs with answers.

import { account } from "../app/account.js";
import { language } from "../app/language.js";
import { Line, server } from "../app/server.js";
import { child, parse, xml } from "../app/xml.js";

const SASL = "urn:ietf:params:xml:ns:xmpp-sasl";
const OPEN = xml("open", {
  xmlns: "urn:ietf:params:xml:ns:xmpp-framing",
  to: server.domain,
  version: "1.0",
  "xml:lang": language,
});

export class XmppStream {
  isReady = false;
  /** @type {Map<string, (answer: Element | undefined) => void>} */ #asked = new Map();
  /** @type {Line} */
  #line = new Line("xmpp", {
    opened: () => this.#line.send(OPEN),
    received: (text) => this.#receive(parse(text)),
    lost: () => this.#lose(),
  });

  /**
   * @param {{ ready(): void, lost(): void,  stanza(stanza: Element): void }} listener
   */
  constructor(listener) {
    this.listener = listener;
    this.#line.open();
  }

  close() {
    this.#line.close();
  }

  /** @param {string} name @param {import("../app/xml.js").Attributes} [attributes] @param {...string} content */
  send(name, attributes, ...content) {
    this.#line.send(xml(name, { xmlns: "jabber:client", ...attributes }, ...content));
  }

  /** @param {string} type @param {string} payload @param {string} [to] @returns {Promise<Element | undefined>} the result, if it is one */
  ask(type, payload, to) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-"); // nobody else can answer it
    this.send("iq", { type, id, to }, payload);
    return new Promise((resolve) => this.#asked.set(id, resolve));
  }

  /** @param {Element} element */
  async #receive(element) {
    const name = element.localName;
    if (name === "features" && child(element, "mechanisms")) {
      const [mechanism, token] = ["X-TAWERNA-TOKEN", account.member?.token];
      const proof = btoa(String.fromCharCode(...new TextEncoder().encode(token)));
      this.#line.send(xml("auth", { xmlns: SASL, mechanism }, proof));
    } else if (name === "success") this.#line.send(OPEN);
    else if (name === "failure")
      account.renew(); // learns why, and logs out if the token is bad
    else if (name === "features") {
      this.isReady = Boolean(
        await this.ask("set", xml("bind", { xmlns: "urn:ietf:params:xml:ns:xmpp-bind" })),
      );
      if (this.isReady) this.listener.ready();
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
    if (isRosterPush || child(iq, "ping")) return this.send("iq", { type: "result", id, to: from });
    const condition = xml("service-unavailable", { xmlns: "urn:ietf:params:xml:ns:xmpp-stanzas" });
    this.send("iq", { type: "error", id, to: from }, xml("error", { type: "cancel" }, condition));
  }

  #lose() {
    this.isReady = false;
    for (const resolve of this.#asked.values()) resolve(undefined);
    this.#asked.clear();
    this.listener.lost();
  }
}
