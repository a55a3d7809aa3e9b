// A stored game round by round, or a live one as it goes.

import { card, fill, h, hint } from "../app/dom.js";
import { iconButton } from "../app/icons.js";
import { t } from "../app/language.js";
import { poll } from "../app/polling.js";
import { explain } from "../app/refusals.js";
import { roundSummary, tableView } from "./table_view.js";

/** @typedef {{ game: import("./table_view.js").Game, rounds: import("./table_view.js").Round[] }} Replay */

/** @param {string} id @param {AbortSignal} signal */
export function replay(id, signal) {
  /** @type {Replay} */
  let stored;
  const scene = h("div", { class: "stack" });
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 0,
    "aria-label": t("Round", "Runda"),

    oninput: draw,
  });
  const step = (/** @type {number} */ rounds) => () => {
    slider.valueAsNumber += rounds;
    draw();
  };
  const controls = h(
    "div",
    { class: "row", "data-repeats": true, hidden: true },
    iconButton("back", t("Previous round", "Poprzednia runda"), step(-1)),
    slider,
    iconButton("forward", t("Next round", "Następna runda"), step(1)),
  );

  function draw() {
    if (!stored) return;
    const { game, rounds } = stored;
    const number = slider.valueAsNumber;
    const [past, round] = [rounds.slice(0, number), rounds[number - 1] ?? null];
    const isLast = number === rounds.length;
    const players = game.players.map((player, seat) => ({
      login: player.login,
      losses: past.filter(({ loser }) => loser === seat).length,
      left: isLast || number >= (player.left_in_round ?? Infinity) ? player.left : null,
    }));
    const winner = isLast && game.players.find(({ place }) => place === 1)?.login;
    fill(
      scene,
      tableView(players, round, game.loss_limit),
      h(
        "p",
        { class: "round-summary" },
        round
          ? roundSummary(players, round)
          : t("Before the first round.", "Przed pierwszą rundą."),
      ),
      hint([
        t(`Round ${number} of ${rounds.length}. `, `Runda ${number} z ${rounds.length}. `),
        winner && h("b", {}, t(`${winner} wins.`, `Wygrywa ${winner}.`)),
        isLast && game.interrupted && t("The game was interrupted.", "Gra została przerwana."),
      ]),
    );
  }

  /** @param {import("../app/server.js").Reply} reply @returns {boolean} whether it is the last */
  function onReply({ answer, refusal }) {
    if (refusal) {
      const isMissing = refusal.code === "bad-request" || refusal.code.startsWith("unknown-");
      if (!stored)
        fill(
          scene,
          hint(isMissing ? t("There is no such game.", "Nie ma takiej gry.") : explain(refusal)),
        );
      return isMissing;
    }
    const follows = stored ? slider.value === slider.max : !answer.game.ended;
    const isFirst = !stored;
    stored = answer;
    controls.hidden = false;
    slider.max = `${stored.rounds.length}`;
    if (follows || isFirst) slider.value = follows ? slider.max : "1";
    if (isFirst && matchMedia("(pointer: fine)").matches) slider.focus({ preventScroll: true });
    draw();
    return Boolean(stored.game.ended);
  }

  const view = poll(signal, "marynarz/game", { id }, scene, onReply, 1000);
  const back = h("a", { href: "#/marynarz" }, t("All tables", "Wszystkie stoły"));
  return h(
    "div",
    { class: "page" },
    card(t(`Game ${id}`, `Gra ${id}`), "single-game", view, controls, back),
  );
}
