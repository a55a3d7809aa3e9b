// A stored game round by round, or a live one as it goes.

import { card, fill, h, hint } from "../app/dom.js";
import { iconButton } from "../app/icons.js";
import { t } from "../app/language.js";
import { query } from "../app/server.js";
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
    autofocus: true,
    oninput: draw,
  });
  const step = (/** @type {number} */ rounds) => () => {
    slider.valueAsNumber += rounds;
    draw();
  };
  const controls = h(
    "div",
    { class: "row" },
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

  async function refresh() {
    const { answer } = await query("marynarz/game", { id });
    if (!answer && !stored) {
      controls.hidden = true;
      return fill(scene, hint(t("There is no such game.", "Nie ma takiej gry.")));
    }
    const follows = stored ? slider.value === slider.max : !answer.game.ended;
    const isFirst = !stored;
    stored = answer ?? stored;
    slider.max = `${stored.rounds.length}`;
    if (follows || isFirst) slider.value = follows ? slider.max : "1";
    draw();
    if (!stored.game.ended) setTimeout(() => signal.aborted || refresh(), 1000);
  }

  refresh();
  const back = h("a", { href: "#/marynarz" }, t("All tables", "Wszystkie stoły"));
  return h(
    "div",
    { class: "page" },
    card(t(`Game ${id}`, `Gra ${id}`), "single-game", scene, controls, back),
  );
}
