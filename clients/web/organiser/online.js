// Who is connected, and to which game.

import { h, hint } from "../app/dom.js";
import { games } from "../app/games.js";
import { t } from "../app/language.js";
import { findPlayer, personTag, withDirectory } from "./directory.js";
import { manageButton, statusChips } from "./player_actions.js";
import { liveView, read } from "./requests.js";

/** @typedef {{ name: string, doors: string[] }} Present */

const MOST_SHOWN = 500;

/** @param {string} place a game, its door, or whatever else a report names */
export function placeTitle(place) {
  return games.find(({ id, door }) => place === id || place === door)?.title ?? place;
}

/** @param {import("../app/main.js").Route} route */
export function onlineView({ signal }) {
  async function readOnline() {
    const { answer, refusal } = await read("online");
    return refusal ? { refusal } : { answer: { present: answer.players } };
  }
  const note = t(
    "Anyone who is logged in on these pages counts as in chess, because invitations reach them there.",
    "Każdy, kto jest zalogowany na tych stronach, liczy się do szachów, bo docierają do niego zaproszenia.",
  );
  return [liveView(signal, () => withDirectory(readOnline()), byGame).element, hint(note)];
}

/** @param {import("./directory.js").Directory & { present: Present[] }} answer */
function byGame(answer) {
  const { present } = answer;
  const doors = new Set([
    ...games.map((game) => game.door),
    ...present.flatMap((each) => each.doors),
  ]);

  /** @param {Present} person */
  function row({ name }) {
    const player = findPlayer(answer, name);
    const who = h(
      "div",
      { class: "row wrap grow" },
      personTag(name, player),
      player && statusChips(player),
    );
    return h("li", {}, who, manageButton(name, player, answer));
  }

  const sections = [...doors].map((door) => {
    const here = present.filter((each) => each.doors.includes(door));
    const title = placeTitle(door);
    return h(
      "section",
      { class: "stack tight", "aria-label": title },
      h("h2", {}, `${title} · ${here.length}`),
      here.length
        ? h("ul", { class: "entries" }, here.slice(0, MOST_SHOWN).map(row))
        : hint(t("Nobody.", "Nikogo.")),
      here.length > MOST_SHOWN && hint(`+${here.length - MOST_SHOWN}`),
    );
  });
  return h("div", { class: "columns online-games" }, sections);
}
