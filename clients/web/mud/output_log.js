// The game's text, in the colours that the server gives it.

import { appendToLog, h } from "../app/dom.js";
import { t } from "../app/language.js";

const COLOURS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const ESCAPE = /\x1b\[([\d;]*)([A-Za-z])/;
const MOST_LINES = 2000;

export class OutputLog {
  element = h("div", {
    class: "output-log",
    role: "log",
    lang: "pl",
    tabindex: 0,
    "aria-label": t("The game", "Gra"),
  });
  #unfinished = "";
  #colour = "";
  #isBold = false;

  /** @param {string} text */
  write(text) {
    const lines = (this.#unfinished + text).replace(/[\r\0]/g, "").split("\n");
    this.#unfinished = lines.pop() ?? "";
    appendToLog(
      this.element,
      lines.map((line) => h("p", { class: line.startsWith(" ") && "item" }, this.#coloured(line))),
      MOST_LINES,
    );
  }

  /** A message of the server ends with a whole line or with a prompt, which is kept out of the log. */
  takePrompt() {
    const prompt = h("p", {}, this.#coloured(this.#unfinished)).textContent ?? "";
    this.#unfinished = "";
    return prompt;
  }

  clear() {
    this.element.replaceChildren();
  }

  /**
   * A line of the page's own.
   * @param {string} text
   */
  note(text) {
    const line = this.element.appendChild(h("p", { class: "typed" }, text));
    this.element.scrollTop = this.element.scrollHeight;
    return line;
  }

  /** @param {string} line */
  #coloured(line) {
    const parts = line.split(ESCAPE); // text, then each sequence's numbers and letter, and its text
    const spans = [];
    for (let at = 0; at < parts.length; at += 3) {
      if (parts[at - 1] === "m") parts[at - 2].split(";").forEach((code) => this.#select(+code));
      if (parts[at])
        spans.push(h(this.#isBold ? "b" : "span", { class: this.#colour || undefined }, parts[at]));
    }
    return spans;
  }

  /** @param {number} code */
  #select(code) {
    if (code === 0 || code === 1 || code === 22) this.#isBold = code === 1;
    if (code === 0 || code === 39) this.#colour = "";
    this.#colour = COLOURS[code - 30] ?? COLOURS[code - 90] ?? this.#colour;
  }
}
