// Who did what.

import { h, hint, table } from "../app/dom.js";
import { t, when } from "../app/language.js";
import { durationText } from "./forms.js";
import { pagedList } from "./paging.js";
import { liveView } from "./requests.js";

/** @typedef {{ at: number, actor: string, action: string, subject: string, detail: string }} Entry */

/** @type {Record<string, string>} An action that a newer server logs is shown by its code. */
const ACTIONS = {
  add: t("Account made", "Założenie konta"),
  import: t("Class added", "Dodanie klasy"),
  password: t("New password", "Nowe hasło"),
  role: t("Role changed", "Zmiana roli"),
  "real-name": t("Real name changed", "Zmiana imienia i nazwiska"),
  supervise: t("Supervised", "Objęcie opieką"),
  unsupervise: t("No longer supervised", "Koniec opieki"),
  mute: t("Muted", "Wyciszenie"),
  unmute: t("Unmuted", "Cofnięcie wyciszenia"),
  kick: t("Kicked", "Wyrzucenie"),
  ban: t("Banned", "Blokada"),
  unban: t("Ban lifted", "Zdjęcie blokady"),
  delete: t("Account deleted", "Usunięcie konta"),
  announce: t("Announcement", "Ogłoszenie"),
  "add-group": t("Group made", "Utworzenie grupy"),
  "rename-group": t("Group renamed", "Zmiana nazwy grupy"),
  "delete-group": t("Group deleted", "Usunięcie grupy"),
  join: t("Added to a group", "Dodanie do grupy"),
  leave: t("Removed from a group", "Usunięcie z grupy"),
  "add-code": t("Code made", "Utworzenie kodu"),
  "revoke-code": t("Code revoked", "Unieważnienie kodu"),
  resolve: t("Report resolved", "Zamknięcie zgłoszenia"),
};

/** @param {import("../app/main.js").Route} route */
export function logView({ signal }) {
  const list = pagedList("log", "entries");
  const headings = [
    t("When", "Kiedy"),
    t("Who", "Kto"),
    t("What", "Co"),
    t("Details", "Szczegóły"),
  ];

  /** @param {{ items: Entry[], hasMore: boolean }} answer @returns {import("../app/dom.js").Child} */
  function draw({ items, hasMore }) {
    if (!items.length) return hint(t("Nothing has been done yet.", "Jeszcze nic nie zrobiono."));
    return [table(headings, items.map(row)), hasMore && list.olderButton(() => view.refresh())];
  }

  const view = liveView(signal, list.load, draw);
  return h("div", { class: "action-log" }, view.element);
}

/** @param {Entry} entry */
function row(entry) {
  const { at, actor, action, subject } = entry;
  return [
    when(new Date(1000 * at)),
    actor || h("i", {}, t("the administrator", "administrator")),
    [ACTIONS[action] ?? action, subject && ": ", h("b", {}, subject)],
    details(entry),
  ];
}

/** @param {Entry} entry */
function details({ action, detail }) {
  if (action === "import")
    return detail.replace(/^(\d+)\/(\d+)$/, t("new accounts: $1 of $2", "nowe konta: $1 z $2"));
  if (action === "role")
    return detail === "organiser" ? t("organiser", "organizator") : t("player", "gracz");
  if (action !== "ban" && action !== "mute") return detail;
  return detail.replace(/^(\d+) min\b/, (_, minutes) => durationText(Number(minutes)));
}
