// Beside the text: life, the place and its exits, and the commonest commands.

import { button, fill, h } from "../app/dom.js";
import { icon } from "../app/icons.js";
import { t } from "../app/language.js";

const SHORTCUTS = [
  [t("Look", "Miejsce"), "opisz miejsce"],
  [t("Me", "Postać"), "opisz mnie"],
  [t("Help", "Pomoc"), t("help", "pomoc")],
];
const RACES = [t("human", "człowiek"), "elf", t("dwarf", "krasnolud")];

/** @type {Record<string, string>} these exits keep their places, so that a finger can learn them */
const COMPASS = {
  północ: "north",
  południe: "south",
  wschód: "east",
  zachód: "west",
  góra: "up",
  dół: "down",
};

export class SidePanel {
  #life = h("meter", { "aria-label": t("Life", "Życie"), optimum: 1, low: 0.3, high: 0.6 });
  #points = h("b");
  #place = h("h2", { lang: "pl" });
  #exits = h("div", { class: "exits", role: "group", "aria-label": t("Exits", "Przejścia") });
  #outside = h("div", { class: "stack" });
  #inside = h("div", { class: "stack" });
  element = h("aside", { class: "card panel" }, this.#outside, this.#inside);

  /** @param {(command: string) => unknown} send */
  constructor(send) {
    this.send = send;
    fill(
      this.#inside,
      h("div", { class: "row life" }, t("Life", "Życie"), this.#life, this.#points),
      this.#place,
      this.#exits,
      h(
        "div",
        { class: "row wrap shortcuts" },
        SHORTCUTS.map(([label, command]) => button(label, () => send(command), "quiet small")),
      ),
    );
  }

  /** @param {{ hp: number, maxhp: number }} vitals */
  showLife({ hp, maxhp }) {
    this.#life.value = hp / maxhp;
    fill(this.#points, `${hp}/${maxhp}`);
  }

  /** @param {{ name: string, exits: string[] }} room */
  showRoom({ name, exits }) {
    fill(this.#place, name);
    const way = (/** @type {string} */ exit) =>
      button(exit, () => this.send(`idz ${exit}`), COMPASS[exit]);
    const compass = h(
      "div",
      { class: "compass" },
      icon("compass"),
      exits.filter((exit) => exit in COMPASS).map(way),
    );
    fill(this.#exits, compass, exits.filter((exit) => !(exit in COMPASS)).map(way));
  }

  /**
   * Shows what fits the question that the server asks.
   * @param {string} prompt
   */
  follow(prompt) {
    if (prompt.startsWith(">")) this.#show(null);
    else if (prompt.startsWith("Rasa")) {
      const races = RACES.map((race) => button(race, () => this.send(race), "primary"));
      this.#show([
        h("h2", {}, t("Who are you?", "Kim jesteś?")),
        h("div", { class: "row wrap" }, races),
      ]);
    } else {
      const how = t(
        "The game is in Polish, and understands English commands too.",
        "Wchodzisz do gry…",
      );
      this.#show([h("h2", {}, "Jamy & Nory"), h("p", { class: "hint" }, how)]);
    }
  }

  /** @param {() => void} reconnect */
  showClosed(reconnect) {
    const kept = t(
      "Your character is kept as you left it.",
      "Twoja postać czeka na ciebie jako mrożonka.",
    );
    this.#show([
      h("p", { class: "hint" }, kept),
      button(t("Return to the game", "Wróć do gry"), reconnect, "primary"),
    ]);
  }

  /** @param {Node[] | null} outside null while the character is in the world */
  #show(outside) {
    fill(this.#outside, outside);
    this.#outside.hidden = !outside;
    this.#inside.hidden = Boolean(outside);
  }
}
