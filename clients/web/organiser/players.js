// The list of accounts, with a search and a selection.

import { button, fill, h, hint, plainInput, table } from "../app/dom.js";
import { language, t } from "../app/language.js";
import { personTag, realName, withDirectory } from "./directory.js";
import {
  addToGroup,
  deleteAccounts,
  manageButton,
  resetPasswords,
  statusChips,
} from "./player_actions.js";
import { liveView } from "./requests.js";

/** @typedef {import("./directory.js").Player} Player */

const ROWS_AT_A_TIME = 100;

/** @param {string} text so that `lucja` finds `Łucja` */
const folded = (text) =>
  text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ł", "l");

/** As in a class register. */
const collator = new Intl.Collator(language, { numeric: true });
const sortKey = (/** @type {Player} */ each) =>
  `${each.surname} ${each.first_name} ${each.name}`.trim();

/** @param {import("../app/main.js").Route} route */
export function playersView({ signal, parameters }) {
  const label = t("Search", "Szukaj");
  const search = plainInput({
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: draw,
  });
  const groups = h("select", { "aria-label": t("Group", "Grupa"), onchange: draw });
  const [toolbar, list] = [
    h("div", { class: "row wrap selection" }),
    h("div", { class: "stack players-table" }),
  ];
  const all = h("input", {
    type: "checkbox",
    "aria-label": t("Select all", "Zaznacz wszystkich"),
    onchange: selectAll,
  });
  /** @type {import("./directory.js").Directory} */
  let directory = { players: [], groups: [] };
  /** @type {Set<string>} */
  let selected = new Set();
  /** @type {string[]} the names that match, and that an organiser can act on */
  let selectable = [];
  let most = ROWS_AT_A_TIME;

  /** @param {import("./directory.js").Directory} answer */
  function take(answer) {
    directory = answer;
    directory.players.sort((one, other) => collator.compare(sortKey(one), sortKey(other)));
    const chosen = groups.length ? groups.value : parameters.get("group");
    fill(
      groups,
      h("option", { value: "" }, t("Everyone", "Wszyscy")),
      answer.groups.map(({ name }) =>
        h("option", { value: name, selected: name === chosen }, name),
      ),
    );
    draw();
    return [toolbar, list];
  }

  /** @param {Player} player */
  function matches(player) {
    if (groups.value && !player.groups.includes(groups.value)) return false;
    const text = search.value && folded(`${player.name} ${realName(player)}`);
    return folded(search.value)
      .split(" ")
      .every((word) => text.includes(word));
  }

  function draw() {
    const found = directory.players.filter(matches);
    selectable = found.filter(({ role }) => role !== "organiser").map(({ name }) => name);
    // Nobody who is filtered out may be acted on unseen.
    selected = new Set(selectable.filter((name) => selected.has(name)));
    const headings = [all, t("Player", "Gracz"), t("Groups", "Grupy"), t("Status", "Stan"), ""];
    const showMore = () => {
      most += ROWS_AT_A_TIME;
      draw();
    };
    fill(
      list,
      found.length
        ? table(headings, found.slice(0, most).map(row))
        : hint(t("Nobody matches.", "Nikt nie pasuje.")),
      found.length > most && button(t("Show more", "Pokaż więcej"), showMore),
      directory.players.every(({ role }) => role === "organiser") && firstStep(),
    );
    drawToolbar();
  }

  /** @param {Player} player */
  function row(player) {
    const { name } = player;
    function onchange() {
      if (!selected.delete(name)) selected.add(name);
      drawToolbar();
    }
    return [
      player.role !== "organiser" &&
        h("input", { type: "checkbox", "aria-label": name, checked: selected.has(name), onchange }),
      personTag(name, player),
      player.groups.join(", "),
      h("div", { class: "row wrap" }, statusChips(player)),
      manageButton(name, player, directory),
    ];
  }

  function selectAll() {
    selected = new Set(all.checked ? selectable : []);
    draw();
    all.focus();
  }

  function drawToolbar() {
    const names = selectable.filter((name) => selected.has(name));
    all.checked = names.length > 0 && names.length === selectable.length;
    all.indeterminate = names.length > 0 && !all.checked;
    const buttons = [
      button(t("New passwords", "Nowe hasła"), () => resetPasswords(names), "small"),
      button(t("Add to a group", "Dodaj do grupy"), () => addToGroup(names, directory), "small"),
      button(t("Delete", "Usuń"), () => deleteAccounts(names), "small danger"),
    ];
    for (const each of buttons) each.disabled = !names.length;
    const count = t(
      `Selected: ${names.length} of ${selectable.length}`,
      `Zaznaczono: ${names.length} z ${selectable.length}`,
    );
    fill(toolbar, h("span", { class: "hint" }, count), buttons);
    toolbar.hidden = !selectable.length;
  }

  return [
    h("div", { class: "row filters" }, search, groups),
    liveView(signal, withDirectory, take).element,
  ];
}

function firstStep() {
  return h(
    "div",
    { class: "row wrap" },
    hint(t("There are no pupils yet.", "Nie ma jeszcze uczniów.")),
    h(
      "a",
      { class: "button primary", href: "#/organiser/import" },
      t("Add your first class", "Dodaj pierwszą klasę"),
    ),
  );
}
