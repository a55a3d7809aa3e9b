// The chess lobby: invitations, games in play, who is here, and past games.

import { account } from "../app/account.js";
import { button, card, fill, h, hint, table } from "../app/dom.js";
import { icon } from "../app/icons.js";
import { t, when } from "../app/language.js";
import { nameTag, shownName } from "../app/names.js";
import { liveQuery, poll } from "../app/polling.js";
import { toast } from "../app/popups.js";
import { safetyButton } from "../app/safety.js";
import { chatPanel } from "./chat_panel.js";
import { clientState, invitationButtons, isMe, isMyTurn, pageOf } from "./client_state.js";
import { invite, openInvitation } from "./invite_dialog.js";
import { hostAddress } from "./launch_parameters.js";
import { miniature } from "./miniature.js";
import { START } from "./position.js";
import { score, terms, timeControl } from "./wording.js";

/** @typedef {Record<string, string>} Attributes */

/** @param {AbortSignal} signal */
export function lobby(signal) {
  const [own, hosting] = [h("div", { class: "stack" }), h("p", { class: "hosting" })];

  function drawOwn() {
    const [invitations, games] = [
      [...clientState.invitations.values()],
      [...clientState.games.values()],
    ];
    const address = hostAddress();
    hosting.hidden = !address;
    fill(
      hosting,
      t(
        "You are the host. Give a friend this address: ",
        "Jesteś gospodarzem. Podaj drugiej osobie ten adres: ",
      ),
      h("code", {}, address),
    );
    own.hidden = !invitations.length && !games.length;
    fill(
      own,
      invitations.length > 0 &&
        card(t("Invitations", "Zaproszenia"), "", invitations.map(invitationRow)),
      games.length > 0 &&
        card(
          t("Your games", "Twoje partie"),
          "",
          h("div", { class: "boards" }, games.map(preview)),
        ),
    );
  }
  clientState.on("change", drawOwn, signal);
  drawOwn();

  const byLink = async () => {
    const problem = await invite({});
    if (problem) toast(problem);
  };
  const welcome = h(
    "section",
    { class: "card welcome" },
    miniature(START),
    h(
      "div",
      { class: "stack" },
      h("h1", {}, t("Chess", "Szachy")),
      h(
        "p",
        { class: "lead" },
        t(
          "The board is set. Invite someone by name, or send a link to anyone.",
          "Bierki już stoją. Zaproś kogoś po imieniu albo wyślij link komukolwiek.",
        ),
      ),
      hosting,
      h(
        "div",
        { class: "row wrap" },
        button([icon("plus"), t("Invite", "Zaproś")], () => openInvitation(), "primary large"),
        button(t("Get a link", "Utwórz link"), byLink, "large"),
      ),
    ),
  );
  const main = h("div", { class: "stack" }, welcome, own, liveGames(signal), pastGames(signal));
  const aside = h("div", { class: "stack" }, players(signal), account.member && chatPanel(signal));
  return h("div", { class: "page lobby" }, main, aside);
}

/** @param {Attributes} invitation */
function invitationRow(invitation) {
  const { game, from, to } = invitation;
  const other = isMe(from)
    ? `→ ${to ? shownName(to) : t("anyone with the link", "każdy, kto ma link")}`
    : shownName(from);
  const text = h(
    "div",
    { class: "grow" },
    h("a", { href: pageOf(game) }, other),
    hint(terms(invitation, isMe(from))),
  );
  const safety = safetyButton({ who: from, place: "chess" });
  return h("div", { class: "row" }, text, invitationButtons(invitation), safety);
}

/** @param {Attributes} game */
const pairing = ({ white, black }) => [nameTag(white), " – ", nameTag(black)];

/** @param {Attributes} game */
function preview(game) {
  const note = isMyTurn(game)
    ? h("span", { class: "badge" }, t("your move", "twój ruch"))
    : hint(timeControl(game.clock));
  const board = miniature(game.fen, isMe(game.black) ? "black" : "white");
  return h("a", { href: pageOf(game.id) }, board, h("b", {}, pairing(game)), note);
}

/** @param {AbortSignal} signal */
function liveGames(signal) {
  const box = liveQuery(
    signal,
    "chess/live",
    { limit: 12 },
    (/** @type {{ games: Attributes[] }} */ { games }) => {
      const others = games.filter(({ white, black }) => !isMe(white) && !isMe(black));
      if (!others.length) return hint(t("Nobody else is playing now.", "Nikt inny teraz nie gra."));
      return h("div", { class: "boards" }, others.map(preview));
    },
  );
  return card(t("Watch a game", "Obejrzyj partię"), "", box);
}

/** @param {AbortSignal} signal */
function players(signal) {
  const box = liveQuery(
    signal,
    "chess/who",
    {},
    (/** @type {{ players: Attributes[] }} */ answer) => {
      const others = answer.players.map(({ name }) => name).filter((name) => !isMe(name));
      if (!others.length)
        return hint(
          t("Nobody else yet. A link will bring someone.", "Na razie nikogo. Wyślij komuś link."),
        );
      const row = (/** @type {string} */ name) =>
        h(
          "li",
          { class: "row" },
          h("span", { class: "dot online" }),
          h("span", { class: "grow" }, nameTag(name)),
          button(t("Play", "Zagraj"), () => openInvitation(name), "small"),
          safetyButton({ who: name, place: "chess" }),
        );
      return h("ul", { class: "players" }, others.map(row));
    },
  );
  return card(t("Who is here", "Kto tu jest"), "", box);
}

/** @param {AbortSignal} signal */
function pastGames(signal) {
  const [holder, box] = [h("div"), h("div", { class: "stack" })];
  /** @type {Attributes[]} */
  const finished = [];
  const row = (/** @type {Attributes} */ game) => [
    h("a", { href: pageOf(game.id) }, pairing(game)),
    when(new Date(game.started)),
    score(game.result),
  ];

  /** @param {Record<string, string>} page */
  function load(page) {
    const parameters = { player: account.user?.name ?? "", ...page };
    /** @param {import("../app/server.js").Reply} reply */
    function onReply({ answer }) {
      if (answer) draw(answer);
      return Boolean(answer);
    }
    fill(holder, poll(signal, "chess/games", parameters, box, onReply));
  }

  /** @param {{ games: Attributes[], next: string }} answer */
  function draw(answer) {
    finished.push(...answer.games.filter((/** @type {Attributes} */ game) => game.result));
    const headings = [t("Players", "Gracze"), t("Started", "Początek"), t("Result", "Wynik")];
    const older = button(
      t("Older games", "Starsze partie"),
      () => {
        older.disabled = true;
        load({ before: answer.next });
      },
      "small",
    );
    const none = hint(
      t("Your finished games will be kept here.", "Tu trafią twoje zakończone partie."),
    );
    fill(
      box,
      finished.length ? table(headings, finished.map(row)) : none,
      Boolean(answer.next) && older,
    );
  }
  load({});
  return card(t("Past games", "Rozegrane partie"), "", holder);
}
