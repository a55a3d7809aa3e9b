// A Marynarz table, as it looks after one round. Live tables, replays and practice games draw it.

import { h } from "../app/dom.js";
import { t } from "../app/language.js";

/** @typedef {{ starter: number, numbers: (number | null)[], loser: number | null }} Round */
/** @typedef {{ login: string, losses: number, left?: string | null, left_in_round?: number | null, place?: number | null }} Player */
/**
 * @typedef {object} Game as `/api/marynarz/…` gives it
 * @property {number} id
 * @property {number} started
 * @property {number | null} ended
 * @property {boolean} practice
 * @property {boolean} interrupted the server stopped in mid-game, so nobody has a place
 * @property {number} loss_limit
 * @property {number} rounds
 * @property {Player[]} players
 * @property {Round | null} last_round
 */

/** @type {Record<string, string>} */
const REASONS = {
  losses: t("out", "odpada"),
  timeout: t("out of time", "koniec czasu"),
  "bad-lines": t("too many errors", "za dużo błędów"),
  disconnected: t("disconnected", "rozłączenie"),
};

/** @param {Player[]} players @param {Round | null} round @param {number} limit */
export function tableView(players, round, limit) {
  const seats = players.map(({ login, losses, left }, seat) => {
    const pips = Array.from({ length: limit > 12 ? 0 : limit }, (_, index) =>
      h("i", { class: index < losses && "lost" }),
    );
    const tally = t(`${losses} of ${limit} losses`, `porażki: ${losses} z ${limit}`);
    return h(
      "div",
      { class: `participant ${round?.loser === seat ? "loser" : ""} ${left ? "out" : ""}` },
      h("span", { class: "token" }, round?.numbers[seat] ?? "·"),
      h("b", { class: "clip", title: login }, login),
      h("span", { class: "pips", role: "img", "aria-label": tally }, pips.length ? pips : tally),
      h(
        "small",
        {},
        left ? REASONS[left] : seat === round?.starter && t("counted from here", "stąd liczono"),
      ),
    );
  });
  return h("div", { class: "table-view" }, seats);
}

/**
 * The count, in words.
 * @param {Player[]} players @param {Round} round
 */
export function roundSummary(players, { starter, numbers, loser }) {
  const shown = numbers.flatMap((number) => number ?? []);
  if (loser === null) return t("Only one player is left.", "Został tylko jeden gracz.");
  const sum = shown.reduce((total, number) => total + number, 0);
  const first =
    [0, 1, 2].map((step) => (starter + step) % 3).find((seat) => numbers[seat] !== null) ?? starter;
  const count = `${shown.join(" + ")} = ${sum}, ${sum} mod ${shown.length} = ${sum % shown.length}`;
  const [from, to] = [players[first].login, players[loser].login];
  return t(
    `${count}. Counting from ${from}, it lands on ${to}.`,
    `${count}. Zaczyna ${from}, więc przegrywa ${to}.`,
  );
}
