// The organiser's page: its tabs, and what anyone else sees in their place.

import { account } from "../app/account.js";
import { button, field, fill, h, hint } from "../app/dom.js";
import { t } from "../app/language.js";
import { loginForm, loginPage } from "../app/login_form.js";
import { poll } from "../app/polling.js";
import { profile } from "../app/profile.js";
import { cards, cardsView } from "./cards.js";
import { importView } from "./class_import.js";
import { codesView } from "./codes.js";
import { forgetDirectory } from "./directory.js";
import { LONGEST_TEXT, actionDialog } from "./forms.js";
import { groupsView } from "./groups.js";
import { logView } from "./log.js";
import { onlineView } from "./online.js";
import { PAGE } from "./paging.js";
import { playersView } from "./players.js";
import { reportsView } from "./reports.js";
import { act, liveView, read } from "./requests.js";

/** @typedef {import("../app/main.js").Route} Route */

const TITLE = t("Organiser", "Organizator");
const TABS = [
  { id: "players", title: t("Players", "Gracze"), view: playersView },
  { id: "import", title: t("Add a class", "Dodaj klasę"), view: importView },
  { id: "cards", title: t("Cards", "Karty"), view: cardsView },
  { id: "groups", title: t("Groups", "Grupy"), view: groupsView },
  { id: "codes", title: t("Joining codes", "Kody"), view: codesView },
  { id: "online", title: t("Online", "Obecni"), view: onlineView },
  { id: "reports", title: t("Reports", "Zgłoszenia"), view: reportsView },
  { id: "log", title: t("Log", "Dziennik"), view: logView },
];

// Not in index.html, so that only organisers download it.
await new Promise((onload, onerror) =>
  document.head.append(
    h("link", { rel: "stylesheet", href: "style/organiser.css", onload, onerror }),
  ),
);

/** Kept from tab to tab, so that the count does not blink. */
const openReports = h("span", { class: "badge" });

profile.on("change", () => profile.details && !profile.isOrganiser && cards.forget());

/** @param {Route} route */
export function show(route) {
  if (!account.member) {
    const note = t(
      "This page is for organisers. Log in first.",
      "Ta strona jest dla organizatorów. Najpierw się zaloguj.",
    );
    return loginPage(
      "group",
      TITLE,
      h("div", { class: "stack" }, hint(note), loginForm(["login", "register"])),
    );
  }
  const box = h("div");
  let leaving = new AbortController();
  /** @type {string | undefined | null} */
  let drawnRole = null;

  function draw() {
    const [before, role] = [drawnRole, profile.details?.role];
    if (before === (drawnRole = role)) return;
    leaving.abort();
    const { signal } = (leaving = new AbortController());
    if (before === "organiser")
      for (const open of document.querySelectorAll("dialog")) open.close();
    fill(
      box,
      profile.isOrganiser
        ? workspace({ ...route, signal })
        : refusal(signal, before === "organiser"),
    );
  }

  route.signal.addEventListener("abort", () => leaving.abort());
  profile.on("change", draw, route.signal);
  draw();
  return box;
}

/**
 * It keeps asking, so the page opens as soon as the role is given.
 * @param {AbortSignal} signal @param {boolean} hadRole
 */
function refusal(signal, hadRole) {
  const name = account.user?.name;
  const text = hadRole
    ? t("You are no longer an organiser.", "Nie jesteś już organizatorem.")
    : t(
        "This page is for organisers, and you are not one.",
        "Ta strona jest dla organizatorów, a ty nim nie jesteś.",
      );
  const advice = t(
    "Whoever runs the server can give you the role, with this command:",
    "Administrator serwera może nadać ci tę rolę poleceniem:",
  );
  const view = h(
    "div",
    { class: "stack" },
    profile.details && [
      h("p", { role: "alert" }, text),
      hint(advice),
      h("code", {}, `tawerna admin user role ${name} organiser`),
    ],
  );
  const polled = poll(signal, "accounts/me", {}, view, ({ answer }) => {
    if (answer && !signal.aborted) profile.take(answer);
  });
  return loginPage("group", TITLE, polled);
}

/** @param {Route} route */
function workspace(route) {
  const current = TABS.find((tab) => tab.id === route.detail) ?? TABS[0];
  const waitingCards = h("span", { class: "badge" });
  const countCards = () => fill(waitingCards, cards.latest.length > 0 && cards.latest.length);
  cards.on("change", countCards, route.signal);
  countCards();
  forgetDirectory();
  // Whatever tab is open, this also notices an outage and a role that has been taken away.
  liveView(
    route.signal,
    () => read("reports"),
    ({ reports: { length } }) => {
      fill(openReports, length > 0 && (length < PAGE ? length : `${PAGE}+`));
      return null;
    },
  );
  /** @type {Record<string, HTMLElement>} */
  const badges = { cards: waitingCards, reports: openReports };
  const links = TABS.map(({ id, title }) =>
    h(
      "a",
      { href: `#/organiser/${id}`, "aria-current": id === current.id && "page" },
      title,
      badges[id],
    ),
  );
  return h(
    "div",
    { class: "page organiser" },
    h(
      "div",
      { class: "row intro screen-only" },
      h("h1", {}, TITLE),
      button(t("Announce", "Ogłoś"), announce),
    ),
    h("nav", { class: "tabs screen-only", "aria-label": TITLE }, links),
    h("section", { class: "card", "aria-label": current.title }, current.view(route)),
  );
}

function announce() {
  const text = h("textarea", { rows: 3, maxlength: LONGEST_TEXT, required: true, autofocus: true });
  actionDialog(
    {
      title: t("Announce", "Ogłoś"),
      submit: t("Send to everyone", "Wyślij do wszystkich"),
      act: () => act("announce", { text: text.value }),
      done: () => t("The announcement was sent.", "Ogłoszenie wysłane."),
    },
    field(
      t(
        "Everyone who is online now will see this",
        "Zobaczą to wszyscy, którzy są teraz na serwerze",
      ),
      text,
    ),
  );
}
