// The chess protocol. Its connection stays open on every page, so that invitations and messages
// find the player anywhere.

import { account } from "../app/account.js";
import { Emitter } from "../app/emitter.js";
import { language } from "../app/language.js";
import { Line, NO_ANSWER, server } from "../app/server.js";
import { readStored } from "../app/storage.js";
import { attributesOf, escaped, parse, xml } from "../app/xml.js";

/**
 * One element from the server.
 * @typedef {object} Message
 * @property {string} kind its tag
 * @property {string} code of an error, so that an error is also a `Refusal`
 * @property {Record<string, string>} attributes
 * @property {string} text
 * @property {Record<string, string>[]} children their attributes
 */
/** @typedef {import("../app/xml.js").Attributes} Attributes */

/** @type {Message} */
const OFFLINE = { kind: "error", attributes: {}, children: [], ...NO_ANSWER };

/** @extends {Emitter<{ ready: void, lost: void, message: Message }>} */
class ChessSession extends Emitter {
  isReady = false;
  /** Whether this is the browser of whoever runs `szachy --run-server`. */
  isHost = false;
  /** @type {{ request: string, resolve(message: Message): void }[]} */ #asked = [];
  #line = new Line("chess", { received: (text) => this.#receive(text), lost: () => this.#lose() });

  /** Connects anew as the current user, or only disconnects if there is none. */
  restart() {
    this.#line.close();
    this.#abandon();
    this.isHost = false;
    if (account.user && "chess" in server.ports) this.#line.open();
  }

  /** @param {string} request @param {Attributes} [attributes] */
  send(request, attributes, text = "") {
    if (this.isReady) this.#line.send(xml(request, attributes, escaped(text)));
  }

  /**
   * For requests that are answered by a message of their own name, or by an error.
   * @param {string} request @param {Attributes} [attributes] @returns {Promise<Message>}
   */
  async ask(request, attributes, text = "") {
    if (!this.isReady) return OFFLINE;
    this.send(request, attributes, text);
    return new Promise((resolve) => this.#asked.push({ request, resolve }));
  }

  /** @param {string} text */
  #receive(text) {
    const message = messageOf(parse(text));
    const { kind, attributes } = message;
    if (account.heed(message)) return;
    if (kind === "welcome") return this.#logIn();
    if (kind === "ok") return this.#admit(attributes);
    const isNews = kind === "invite" && attributes.from !== account.user?.name;
    const answered = kind === "error" ? attributes.request : !isNews && kind;
    const index = this.#asked.findIndex(({ request }) => request === answered);
    if (index >= 0) this.#asked.splice(index, 1)[0].resolve(message);
    if (index < 0 || kind !== "error") this.emit("message", message);
  }

  #logIn() {
    const [token, host] = [account.user?.token, readStored("host")?.secret];
    this.#line.send(xml("login", { token, host, lang: language }));
  }

  /** @param {Record<string, string>} ok */
  #admit({ token, host }) {
    this.isHost = Boolean(host);
    account.keepToken(token);
    this.isReady = true;
    this.emit("ready");
  }

  #abandon() {
    this.isReady = false;
    for (const asked of this.#asked.splice(0)) asked.resolve(OFFLINE);
  }

  #lose() {
    this.#abandon();
    this.emit("lost");
  }
}

/** @param {Element} element @returns {Message} */
function messageOf(element) {
  const attributes = attributesOf(element);
  return {
    kind: element.tagName,
    code: attributes.code ?? "",
    attributes,
    text: element.textContent ?? "",
    children: [...element.children].map(attributesOf),
  };
}

export const session = new ChessSession();
account.on("change", () => session.restart());
