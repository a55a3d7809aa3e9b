// What an organiser can do to one player, or to several.

import { button, field, h, hint } from "../app/dom.js";
import { t, when } from "../app/language.js";
import { shownName } from "../app/names.js";
import { dialog } from "../app/popups.js";
import { cards, showCards } from "./cards.js";
import { realName } from "./directory.js";
import {
  DAY,
  HOUR,
  LONGEST_LABEL,
  LONGEST_TEXT,
  actionDialog,
  checkbox,
  durationField,
  groupField,
  supervisedBox,
} from "./forms.js";
import { act, actInTurn, batches } from "./requests.js";

/** @typedef {import("./directory.js").Player} Player */
/** @typedef {import("./directory.js").Directory} Directory */
/** @typedef {import("./requests.js").Step} Step */

const MOST_NAMED = 40;
/** So that a request fits its size limit, and its passwords are hashed in time. */
const NAMES_AT_A_TIME = 50;

/** @param {Player} player */
export function statusChips({ role, supervised, muted_until, is_banned, banned_until }) {
  const until = (/** @type {number} */ end) =>
    end ? ` ${t("until", "do")} ${when(new Date(1000 * end))}` : "";
  /** @param {string} text */
  const chip = (text, look = "") => h("span", { class: `chip ${look}` }, text);
  return [
    role === "organiser" && chip(t("Organiser", "Organizator")),
    supervised && chip(t("Supervised", "Pod opieką")),
    muted_until > 0 && chip(t("Muted", "Wyciszenie") + until(muted_until), "penalty"),
    is_banned && chip(t("Banned", "Blokada") + until(banned_until), "penalty"),
  ];
}

/**
 * Opens the list of actions. An organiser gets none, and a name with no account can only be kicked.
 * @param {string} name @param {Player | undefined} player @param {Directory} directory
 */
export function manageButton(name, player, directory) {
  if (player?.role === "organiser") return null;
  const element = player
    ? button(t("Manage", "Zarządzaj"), () => openActions(player, directory), "small")
    : button(t("Kick", "Wyrzuć"), () => kick(name), "small");
  element.ariaLabel = `${element.textContent}: ${name}`;
  return element;
}

/** @param {Player} player @param {Directory} directory */
function openActions(player, directory) {
  const { name } = player;
  /** @param {string} label @param {() => void} choose @param {string} [look] */
  function item(label, choose, look) {
    return button(
      label,
      () => {
        open.close();
        choose();
      },
      look,
    );
  }
  const open = dialog(
    name,
    h("div", { class: "row wrap" }, realName(player), statusChips(player)),
    h(
      "div",
      { class: "player-actions" },
      item(t("New password", "Nowe hasło"), () => resetPasswords([name])),
      item(t("Name and groups", "Dane i grupy"), () => edit(player, directory)),
      item(t("Mute", "Wycisz"), () => mute(name)),
      player.muted_until > 0 && item(t("Unmute", "Cofnij wyciszenie"), () => unmute(name)),
      item(t("Kick", "Wyrzuć"), () => kick(name)),
      item(t("Ban", "Zablokuj konto"), () => ban(name)),
      player.is_banned && item(t("Lift the ban", "Zdejmij blokadę"), () => unban(name)),
      item(t("Delete the account", "Usuń konto"), () => deleteAccounts([name]), "danger"),
    ),
  );
}

/** @param {string[]} names */
function whom(names) {
  const rest = names.length - MOST_NAMED;
  const more = rest > 0 && t(` and ${rest} more`, ` i jeszcze ${rest}`);
  return h("blockquote", {}, names.slice(0, MOST_NAMED).join(", "), more);
}

const FOR_THE_LOG = t("Only organisers will see it", "Zobaczą go tylko organizatorzy");

/** @param {string} placeholder says who will read it */
function reasonField(placeholder = FOR_THE_LOG) {
  const input = h("input", { maxlength: LONGEST_TEXT, placeholder });
  return { input, element: field(t("Reason (optional)", "Powód (nieobowiązkowy)"), input) };
}

/** @param {string[]} names */
export function resetPasswords(names) {
  /** @type {Step[]} */
  const steps = batches(names, NAMES_AT_A_TIME).map((some) => ["reset", { names: some }]);
  const { length } = names;
  const note = t(
    "The old passwords stop working, and whoever uses them is logged out. You get new cards to print.",
    "Stare hasła przestaną działać, a kto ich używa, zostanie wylogowany. Dostaniesz nowe karty do wydruku.",
  );
  actionDialog(
    {
      title:
        length > 1
          ? t(`Reset ${length} passwords?`, `Zmienić hasła (${length})?`)
          : t("Reset the password?", "Zmienić hasło?"),
      submit: t("Reset", "Zmień"),
      isFinal: true,
      act: () => actInTurn(steps, (answer) => cards.add(answer.cards)),
      done: showCards,
    },
    whom(names),
    h("p", {}, note),
  );
}

/** @param {string[]} names */
export function deleteAccounts(names) {
  /** @type {Step[]} */
  const steps = names.map((name) => ["delete", { name }]);
  const { length } = names;
  const note = t(
    "This cannot be undone. The messages, contacts and MUD character go too.",
    "Tego nie da się cofnąć. Znikną też wiadomości, kontakty i postać w MUD-zie.",
  );
  actionDialog(
    {
      title:
        length > 1
          ? t(`Delete ${length} accounts?`, `Usunąć konta (${length})?`)
          : t("Delete the account?", "Usunąć konto?"),
      submit: t("Delete for good", "Usuń na zawsze"),
      isFinal: true,
      act: () => actInTurn(steps),
      done: () => t("Deleted.", "Usunięto."),
    },
    whom(names),
    h("p", {}, note),
  );
}

/** @param {string[]} names @param {Directory} directory */
export function addToGroup(names, { groups }) {
  const group = groupField("groups-to-join", groups);
  group.input.required = group.input.autofocus = true;
  actionDialog(
    {
      title: t("Add to a group", "Dodaj do grupy"),
      submit: t("Add", "Dodaj"),
      act: () =>
        actInTurn(
          batches(names, NAMES_AT_A_TIME).map((add) => [
            "groups/edit",
            { group: group.input.value, add },
          ]),
        ),
    },
    whom(names),
    group.element,
  );
}

/** @param {Player} player @param {Directory} directory */
function edit(player, { groups }) {
  const { name } = player;
  const [first, surname] = [player.first_name, player.surname].map((value) =>
    h("input", { value, maxlength: LONGEST_LABEL }),
  );
  const supervised = supervisedBox(player.supervised);
  const boxes = groups.map((group) => checkbox(group.name, player.groups.includes(group.name)));

  function save() {
    const details = { first_name: first.value, surname: surname.value };
    /** @type {Step[]} */
    const steps = [["edit", { name, ...details, supervised: supervised.input.checked }]];
    boxes.forEach(({ input }, index) => {
      const change = { group: groups[index].name, [input.checked ? "add" : "remove"]: [name] };
      if (input.checked !== input.defaultChecked) steps.push(["groups/edit", change]);
    });
    return actInTurn(steps);
  }

  const label = t("Groups", "Grupy");
  actionDialog(
    { title: name, submit: t("Save", "Zapisz"), act: save },
    field(t("First name", "Imię"), first),
    field(t("Surname", "Nazwisko"), surname),
    hint(t("Only organisers see the real name.", "Imię i nazwisko widzą tylko organizatorzy.")),
    supervised.element,
    boxes.length > 0 &&
      h(
        "div",
        { class: "field", role: "group", "aria-label": label },
        h("span", {}, label),
        h(
          "div",
          { class: "group-boxes" },
          boxes.map((box) => box.element),
        ),
      ),
  );
}

/** @param {string} name */
function mute(name) {
  const time = durationField(
    t("For how long", "Na jak długo"),
    [15, HOUR, DAY, 7 * DAY, 30 * DAY],
    HOUR,
  );
  const reason = reasonField();
  actionDialog(
    {
      title: t(`Mute ${name}`, `Wycisz: ${name}`),
      submit: t("Mute", "Wycisz"),
      act: () => act("mute", { name, minutes: time.minutes(), reason: reason.input.value }),
      done: () => t(`${name} is muted.`, `Wyciszono: ${name}.`),
    },
    h(
      "p",
      {},
      t(
        "They can still play, but can write only to organisers.",
        "Ta osoba może dalej grać, ale pisać tylko do organizatorów.",
      ),
    ),
    time.element,
    reason.element,
  );
}

/** @param {string} name */
function unmute(name) {
  actionDialog({
    title: t(`Let ${name} write again?`, `Cofnąć wyciszenie: ${name}?`),
    submit: t("Unmute", "Cofnij wyciszenie"),
    act: () => act("mute", { name, minutes: 0 }),
  });
}

/** @param {string} name */
function kick(name) {
  const reason = reasonField(t("They will see it", "Ta osoba go zobaczy"));
  const shown = shownName(name);
  actionDialog(
    {
      title: t(`Kick ${shown}`, `Wyrzuć: ${shown}`),
      submit: t("Kick", "Wyrzuć"),
      act: () => act("kick", { name, reason: reason.input.value }),
      done: ({ connections }) =>
        connections
          ? t(`${shown} was disconnected.`, `Rozłączono: ${shown}.`)
          : t(`${shown} was not online.`, `Nie ma teraz na serwerze: ${shown}.`),
    },
    h(
      "p",
      {},
      t(
        "They are disconnected from every game, and can log in again at once.",
        "Ta osoba zostanie rozłączona ze wszystkich gier i może od razu znów się zalogować.",
      ),
    ),
    reason.element,
  );
}

/** @param {string} name */
function ban(name) {
  const time = durationField(
    t("For how long", "Na jak długo"),
    [15, HOUR, DAY, 7 * DAY, 30 * DAY, 0],
    DAY,
  );
  const reason = reasonField();
  actionDialog(
    {
      title: t(`Ban ${name}`, `Zablokuj konto ${name}`),
      submit: t("Ban", "Zablokuj konto"),
      act: () => act("ban", { name, minutes: time.minutes(), reason: reason.input.value }),
      done: () => t(`${name} is banned.`, `Zablokowano konto ${name}.`),
    },
    h(
      "p",
      {},
      t(
        "They are logged out, and cannot log in until the ban ends.",
        "Ta osoba zostanie wylogowana i nie zaloguje się do końca blokady.",
      ),
    ),
    time.element,
    reason.element,
  );
}

/** @param {string} name */
function unban(name) {
  actionDialog({
    title: t(`Let ${name} log in again?`, `Zdjąć blokadę z konta ${name}?`),
    submit: t("Lift the ban", "Zdejmij blokadę"),
    act: () => act("ban", { name, is_banned: false }),
  });
}
