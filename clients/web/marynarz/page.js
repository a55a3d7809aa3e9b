import { button, card, fill, h, hint, table } from "../app/dom.js";
import { t, when } from "../app/language.js";
import { liveQuery } from "../app/polling.js";
import { practicePage } from "./practice_game.js";
import { replay } from "./replay.js";
import { tableView } from "./table_view.js";

/** @typedef {import("./table_view.js").Game} Game */

const PAGE = 10;

/** @param {import("../app/main.js").Route} route */
export function show({ detail, signal }) {
  if (detail === "play") return practicePage(signal);
  if (detail) return replay(detail, signal);
  const lead = t(
    "A counting-out game for three, played mostly by programs. Watch them, or take a seat yourself.",
    "Wyliczanka dla trzech osób, w którą grają głównie programy. Popatrz na nie albo siądź do stołu.",
  );
  const sit = h(
    "a",
    { class: "button primary large", href: "#/marynarz/play" },
    t("Play against two bots", "Zagraj z dwoma botami"),
  );
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "row wrap heading" },
      h("div", {}, h("h1", {}, "Marynarz"), h("p", { class: "lead" }, lead)),
      sit,
    ),
    card(
      t("At the tables", "Przy stołach"),
      "",
      liveQuery(signal, "marynarz/tables", { limit: 12 }, tables, 1000),
    ),
    h(
      "div",
      { class: "columns" },
      card(
        t("Leaderboard", "Ranking"),
        "",
        liveQuery(signal, "marynarz/leaderboard", { limit: 50 }, leaderboard),
      ),
      card(t("Replays", "Powtórki"), "", replays(signal)),
    ),
  );
}

/** @param {{ waiting: string[], playing: number, tables: Game[] }} now */
function tables({ waiting, playing, tables: shown }) {
  const view = (/** @type {Game} */ game) =>
    h(
      "a",
      { href: `#/marynarz/${game.id}` },
      tableView(game.players, game.last_round, game.loss_limit),
      hint(
        t(`Game ${game.id}, round ${game.rounds + 1}`, `Gra ${game.id}, runda ${game.rounds + 1}`),
      ),
    );
  return [
    playing
      ? h("div", { class: "table-views" }, shown.map(view))
      : hint(
          t(
            "The tables are empty. Three logins start a game.",
            "Stoły są puste. Gra zaczyna się, gdy zalogują się trzy osoby.",
          ),
        ),
    playing > shown.length && hint(t(`Tables in play: ${playing}.`, `Zajęte stoły: ${playing}.`)),
    waiting.length > 0 &&
      hint(`${t("Waiting for a table", "W kolejce do stołu")}: ${waiting.join(", ")}`),
  ];
}

/** @param {{ leaders: { login: string, games: number, wins: number }[] }} answer */
function leaderboard({ leaders }) {
  if (!leaders.length) return hint(t("Nobody has won yet.", "Nikt jeszcze nie wygrał."));
  return table(
    ["#", "Login", t("Games", "Gry"), t("Wins", "Wygrane"), "%"],
    leaders.map(({ login, games, wins }, index) => [
      index + 1,
      h("b", {}, login),
      games,
      wins,
      Math.round((100 * wins) / games),
    ]),
  );
}

/** @param {AbortSignal} signal */
function replays(signal) {
  const box = h("div");
  let paging = new AbortController();
  signal.addEventListener("abort", () => paging.abort());

  /** @param {Game} game */
  function row({ id, players, ended, interrupted }) {
    const [winner, ...rest] = players
      .toSorted((one, other) => (one.place ?? 0) - (other.place ?? 0))
      .map(({ login }) => login);
    const first = interrupted ? winner : h("b", {}, winner);
    const note = interrupted && t(" (interrupted)", " (przerwana)");
    return [
      id,
      [h("a", { href: `#/marynarz/${id}` }, first, `, ${rest.join(", ")}`), note],
      when(new Date(1000 * (ended ?? 0))),
    ];
  }

  /** @param {number} [before] */
  function turnTo(before) {
    paging.abort();
    paging = new AbortController();
    const draw = (/** @type {{ games: Game[] }} */ { games }) => [
      games.length
        ? table(
            [
              t("Game", "Gra"),
              t("Players, winner first", "Gracze, od zwycięzcy"),
              t("Ended", "Koniec"),
            ],
            games.map(row),
          )
        : hint(t("No finished games.", "Nie ma zakończonych gier.")),
      h(
        "div",
        { class: "row end" },
        Boolean(before) && button(t("Newest", "Najnowsze"), () => turnTo(), "small"),
        games.length === PAGE &&
          button(t("Older", "Starsze"), () => turnTo(games[PAGE - 1].id), "small"),
      ),
    ];
    fill(
      box,
      liveQuery(paging.signal, "marynarz/games", { limit: PAGE, ...(before && { before }) }, draw),
    );
  }
  turnTo();
  return box;
}
