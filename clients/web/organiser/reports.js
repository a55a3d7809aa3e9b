// What players have reported.

import { button, field, h, hint } from "../app/dom.js";
import { t, when } from "../app/language.js";
import { shownName } from "../app/names.js";
import { choice } from "../app/popups.js";
import { findPlayer, personTag, withDirectory } from "./directory.js";
import { LONGEST_TEXT, actionDialog } from "./forms.js";
import { placeTitle } from "./online.js";
import { pagedList } from "./paging.js";
import { manageButton, statusChips } from "./player_actions.js";
import { act, liveView } from "./requests.js";

/**
 * @typedef {object} Report
 * @property {number} id
 * @property {number} at
 * @property {string} reporter empty once that account is deleted
 * @property {string} name
 * @property {boolean} is_deleted
 * @property {string} reason
 * @property {string} quote
 * @property {string} place
 * @property {number} resolved
 * @property {string} resolved_by
 * @property {string} note
 */
/** @typedef {import("./directory.js").Directory} Directory */

/** @param {import("../app/main.js").Route} route */
export function reportsView({ signal, parameters }) {
  const resolved = `${parameters.get("resolved") === "true"}`;
  const tabs = choice(
    t("Reports", "Zgłoszenia"),
    [
      ["false", t("Open", "Otwarte")],
      ["true", t("Resolved", "Zamknięte")],
    ],
    (value) => (location.hash = `#/organiser/reports?resolved=${value}`),
  );
  for (const radio of tabs.element.querySelectorAll("input"))
    radio.checked = radio.value === resolved;
  const list = pagedList("reports", "reports", { resolved });

  /** @param {Directory & { items: Report[], hasMore: boolean }} answer @returns {import("../app/dom.js").Child} */
  function draw(answer) {
    if (!answer.items.length)
      return hint(t("There are no reports here.", "Nie ma tu żadnych zgłoszeń."));
    const rows = answer.items.map((report) => reportRow(report, answer));
    return [
      h("ul", { class: "entries reports" }, rows),
      answer.hasMore && list.olderButton(() => view.refresh()),
    ];
  }

  const view = liveView(signal, () => withDirectory(list.load()), draw);
  return [tabs.element, view.element];
}

/** @param {Report} report @param {Directory} directory */
function reportRow(report, directory) {
  const { name, reason, quote, place, resolved, note } = report;
  // A deleted account's name may be somebody else's by now.
  const player = report.is_deleted ? undefined : findPlayer(directory, name);
  const gone = t("deleted account", "konto usunięte");
  const reporter = findPlayer(directory, report.reporter);
  const origin = [when(new Date(1000 * report.at)), placeTitle(place), `#${report.id}`];
  const closer = shownName(report.resolved_by) || t("the administrator", "administrator");
  const ended = when(new Date(1000 * resolved));
  const ofOrganiser = player?.role === "organiser";
  return h(
    "li",
    {},
    h(
      "div",
      { class: "stack tight grow" },
      h(
        "div",
        { class: "row wrap" },
        personTag(name, player),
        player && statusChips(player),
        report.is_deleted && h("span", { class: "chip" }, gone),
      ),
      quote && h("blockquote", {}, quote),
      reason && h("p", {}, reason),
      h(
        "p",
        { class: "hint" },
        t("Reported by ", "Zgłasza: "),
        report.reporter ? personTag(report.reporter, reporter) : gone,
        ` · ${origin.filter(Boolean).join(" · ")}`,
      ),
      quote &&
        hint(
          t(
            "The quote comes from the reporter; the server has not checked it.",
            "Cytat pochodzi od zgłaszającego; serwer go nie sprawdził.",
          ),
        ),
      resolved > 0 &&
        h(
          "p",
          {},
          t(`Resolved by ${closer}, ${ended}. `, `Zamknięte (${closer}, ${ended}). `),
          note,
        ),
      !resolved &&
        ofOrganiser &&
        hint(
          t(
            "Only the server's administrator can resolve a report about an organiser.",
            "Zgłoszenie dotyczące organizatora może zamknąć tylko administrator serwera.",
          ),
        ),
    ),
    h(
      "div",
      { class: "row" },
      !report.is_deleted && !name.includes("@") && manageButton(name, player, directory),
      !resolved &&
        !ofOrganiser &&
        button(t("Resolve", "Zamknij sprawę"), () => resolve(report), "small primary"),
    ),
  );
}

/** @param {Report} report */
function resolve({ id }) {
  const note = h("input", { maxlength: LONGEST_TEXT, autofocus: true });
  actionDialog(
    {
      title: t(`Resolve report #${id}`, `Zamknij zgłoszenie #${id}`),
      submit: t("Resolve", "Zamknij sprawę"),
      act: () => act("reports/resolve", { id, note: note.value }),
    },
    field(t("What was done (optional)", "Co zrobiono (nieobowiązkowo)"), note),
  );
}
