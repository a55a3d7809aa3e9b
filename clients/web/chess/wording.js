// How clocks, invitations and results are worded.

import { t } from "../app/language.js";

/**
 * `300+2` is shown as `5+2`.
 * @param {string | null | undefined} clock
 */
export function timeControl(clock) {
  if (!clock) return t("no clock", "bez zegara");
  const [seconds, increment = 0] = clock.split("+").map(Number);
  return `${seconds % 60 ? `${seconds} s` : seconds / 60}+${increment}`;
}

/** @param {Record<string, string>} invitation @param {boolean} isOwn */
export function terms({ clock, color, fen }, isOwn) {
  const side =
    (color === "white") === isOwn
      ? t("you play white", "grasz białymi")
      : t("you play black", "grasz czarnymi");
  const parts = [
    timeControl(clock),
    color === "random" ? t("random colours", "kolory losowe") : side,
  ];
  return [...parts, ...(fen ? [t("from a set position", "z ustawionej pozycji")] : [])].join(", ");
}

/** @param {string} result */
export function score(result) {
  return result.replaceAll("1/2", "½").replace("-", "–");
}

/** @type {Record<string, string>} */
const REASONS = {
  checkmate: t("Checkmate", "Mat"),
  stalemate: t("Stalemate", "Pat"),
  "insufficient-material": t("Too few pieces to mate", "Za mało bierek, by dać mata"),
  repetition: t("Repetition", "Powtórzenie pozycji"),
  "move-limit": t("Too many moves without progress", "Zbyt wiele ruchów bez postępu"),
  agreement: t("By agreement", "Za zgodą graczy"),
  resignation: t("Resignation", "Poddanie"),
  timeout: t("Time ran out", "Koniec czasu"),
};

/** @type {Record<string, string>} */
const WINNERS = {
  "1-0": t("White wins", "Wygrywają białe"),
  "0-1": t("Black wins", "Wygrywają czarne"),
};

/** @param {Record<string, string>} game */
export function verdict({ result, reason }) {
  return `${REASONS[reason] ?? reason}. ${WINNERS[result] ?? t("A draw", "Remis")}.`;
}
