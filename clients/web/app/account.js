// Who is at this browser. Logging in goes through the chess protocol, whose connection stays open
// on every page, so that invitations and messages find the player anywhere.

import { Emitter } from "./emitter.js";
import { readStored, store } from "./storage.js";
import { Line, server } from "./server.js";
import { attributesOf, escaped, parse, xml } from "./xml.js";

/** @typedef {{ name: string, token: string, isGuest: boolean }} User */
/** @typedef {{ kind: string, attributes: Record<string, string>, text: string, children: Record<string, string>[] }} Message */
/** @typedef {import("./xml.js").Attributes} Attributes */

/** @type {Message} */
const OFFLINE = {
  kind: "error",
  attributes: { code: "offline" },
  text: "The server is not answering.",
  children: [],
};

/** @extends {Emitter<{ change: void, ready: void, lost: void, dismissed: Message, message: Message }>} */
class Account extends Emitter {
  /** @type {User | null} */ user = "chess" in server.ports ? readStored("user") : null;
  isReady = false;
  /** Whether this is the browser of whoever runs `szachy --run-server`. */
  isHost = false;
  /** @type {{ request: string, answer: string, resolve(message: Message): void }[]} */ #asked = [];
  #line = new Line("chess", { received: (text) => this.#receive(text), lost: () => this.#lose() });

  /** The user, unless a guest. */
  get member() {
    return this.user?.isGuest ? null : this.user;
  }

  resume() {
    this.#hangUp();
    if (this.user) this.#line.open();
  }

  /**
   * @param {"login" | "register" | "guest"} how @param {Attributes} credentials
   * @returns {Promise<Message>} `ok` or `error`
   */
  async enter(how, credentials) {
    this.#hangUp();
    this.#line.open();
    const isWelcome = (await this.#answerTo("", "welcome")).kind === "welcome";
    const answer = isWelcome ? await this.#logIn(how, credentials) : OFFLINE;
    if (answer.kind !== "ok") this.resume();
    return answer;
  }

  leave() {
    this.#hangUp();
    this.isHost = false;
    this.#become(null);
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
    return this.#answerTo(request, request);
  }

  /** @param {string} request @param {Attributes} credentials @returns {Promise<Message>} */
  #logIn(request, credentials) {
    this.#line.send(xml(request, { ...credentials, host: readStored("host")?.secret }));
    return this.#answerTo(request, "ok");
  }

  /** @param {string} request @param {string} answer @returns {Promise<Message>} that, or the request's error */
  #answerTo(request, answer) {
    return new Promise((resolve) => this.#asked.push({ request, answer, resolve }));
  }

  async #logInAgain() {
    const answer = await this.#logIn("login", { token: this.user?.token });
    if (["bad-login", "banned"].includes(answer.attributes.code)) this.#dismiss(answer);
  }

  /** @param {string} text */
  #receive(text) {
    const element = parse(text);
    const [kind, attributes] = [element.tagName, attributesOf(element)];
    const message = {
      kind,
      attributes,
      text: element.textContent ?? "",
      children: [...element.children].map(attributesOf),
    };
    if (attributes.code === "kicked") return this.#dismiss(message);
    if (kind === "ok") this.#admit(attributes);
    const isNews = kind === "invite" && attributes.from !== this.user?.name;
    const asked = this.#asked.find((each) =>
      kind === "error" ? each.request === attributes.request : each.answer === kind && !isNews,
    );
    if (asked) this.#asked.splice(this.#asked.indexOf(asked), 1)[0].resolve(message);
    else if (kind === "welcome") this.#logInAgain();
    if (!asked || kind !== "error") this.emit("message", message);
  }

  /** @param {Record<string, string>} ok */
  #admit({ name, token, guest, host }) {
    this.isHost = Boolean(host);
    this.#become({ name, token, isGuest: Boolean(guest) });
    this.isReady = true;
    this.emit("ready");
  }

  /** @param {User | null} user */
  #become(user) {
    const isOther = user?.name !== this.user?.name;
    this.user = user;
    store("user", user);
    if (isOther) this.emit("change");
  }

  /** @param {Message} why */
  #dismiss(why) {
    this.leave();
    this.emit("dismissed", why);
  }

  #hangUp() {
    this.#line.close();
    this.#abandon();
  }

  #abandon() {
    this.isReady = false;
    for (const asked of this.#asked.splice(0)) asked.resolve(OFFLINE);
  }

  #lose() {
    this.#abandon();
    if (this.user) this.emit("lost");
  }
}

export const account = new Account();

// Logging out on a shared computer must leave no other tab logged in.
addEventListener(
  "storage",
  ({ key, newValue }) => key === "tawerna.user" && !newValue && account.leave(),
);

/**
 * A guest's name without the suffix that the server adds.
 * @param {string} name
 */
export function shortName(name) {
  return name.split("~")[0];
}
