// Adds a class from a file or a pasted list. Each change to the form shows what would be added.

import { button, field, fill, h, hint, table } from "../app/dom.js";
import { t } from "../app/language.js";
import { choice, toast } from "../app/popups.js";
import { explain } from "../app/refusals.js";
import { NO_ANSWER } from "../app/server.js";
import { cards, showCards } from "./cards.js";
import { explainAction, groupField, select, supervisedBox } from "./forms.js";
import { resetPasswords } from "./player_actions.js";
import { act, post, read } from "./requests.js";

/** @typedef {import("./cards.js").Card & { row: number, is_new: boolean, has_own_password: boolean }} Row */

const LARGEST_FILE = 2 * 2 ** 20;
const TYPING_PAUSE = 600;

/** @type {[string, string][]} */
const ENCODINGS = [
  ["", t("Automatic", "Automatycznie")],
  ["utf-8", "UTF-8"],
  ["windows-1250", t("Central European (Windows-1250)", "Środkowoeuropejskie (Windows-1250)")],
  ["iso-8859-2", t("Central European (ISO-8859-2)", "Środkowoeuropejskie (ISO-8859-2)")],
  ["cp852", t("Central European (DOS)", "Środkowoeuropejskie (DOS)")],
  ["mac-latin2", t("Central European (Mac)", "Środkowoeuropejskie (Mac)")],
  ["windows-1252", t("Western European (Windows-1252)", "Zachodnioeuropejskie (Windows-1252)")],
  ["windows-1251", t("Cyrillic (Windows-1251)", "Cyrylica (Windows-1251)")],
];

/** @param {import("../app/main.js").Route} route */
export function importView({ signal }) {
  const group = groupField("groups-to-import", []);
  const supervised = supervisedBox(true);
  const source = listSource(changed);
  const result = h("div", { class: "stack import-result" });
  const alone = h(
    "p",
    { class: "caution" },
    t(
      "With no group, supervised pupils cannot play with each other. Type the class's name as the group.",
      "Bez grupy uczniowie pod opieką nie zagrają ze sobą. Wpisz nazwę klasy jako grupę.",
    ),
  );
  const controls = h(
    "fieldset",
    { class: "stack" },
    group.element,
    supervised.element,
    source.element,
  );
  let [version, timer] = [0, 0];

  /** @param {boolean} isDryRun */
  function route(isDryRun) {
    const terms = { group: group.input.value.trim(), encoding: source.encoding() };
    const flags = { supervised: `${supervised.input.checked}`, dry_run: `${isDryRun}` };
    return `import/file?${new URLSearchParams({ ...terms, ...flags })}`;
  }

  /** What is shown no longer fits the form, so it cannot be confirmed. */
  function changed(pause = 0) {
    version++;
    result.inert = true;
    clearTimeout(timer);
    timer = setTimeout(preview, pause);
  }

  async function preview() {
    const [asked, list] = [version, source.list()];
    if (signal.aborted) return;
    if (!list) return show(instructions());
    if (list.size > LARGEST_FILE)
      return show(
        problem(
          t(
            "This is too large for a class list, which has at most 2 MB.",
            "To za dużo jak na listę klasy, która ma najwyżej 2 MB.",
          ),
        ),
      );
    if (!result.querySelector("table")) show(hint(t("Reading the list…", "Czytam listę…")));
    const { answer, refusal } = await post(route(true), list);
    if (asked !== version) return;
    if (refusal) return showRefusal(explain(refusal), refusal === NO_ANSWER);
    /** @type {Row[]} */
    const rows = answer.cards;
    const count = rows.filter((row) => row.is_new).length;
    const label = count
      ? t(`Create accounts (${count})`, `Załóż konta (${count})`)
      : t("Update the accounts", "Uaktualnij konta");
    warnIfAlone();
    show(
      h("h2", {}, t("Check the list", "Sprawdź listę")),
      answer.notes.map((/** @type {string} */ note) => h("p", { class: "caution" }, note)),
      alone,
      h(
        "div",
        { class: "row wrap" },
        hint(summary(count, rows.length - count)),
        h("span", { class: "grow" }),
        button(label, () => carryOut(list), "primary"),
      ),
      previewTable(rows),
    );
  }

  /** @param {Blob} list */
  async function carryOut(list) {
    controls.disabled = true;
    const { answer, refusal } = await act(route(false), list);
    controls.disabled = false;
    if (refusal && signal.aborted) return toast(explainAction(refusal));
    if (refusal) return showRefusal(explainAction(refusal), true);
    /** @type {Row[]} */
    const rows = answer.cards;
    const known = rows.filter((row) => row.password);
    const others = rows.filter((row) => !row.password).map((row) => row.name);
    if (known.length) {
      cards.add(known);
      showCards();
      if (others.length)
        toast(
          t(
            `Already had an account, and so get no new card: ${others.length}.`,
            `Mieli już konta, więc nie dostają nowych kart: ${others.length}.`,
          ),
        );
    } else
      show(
        h(
          "p",
          { role: "status" },
          t(
            "Done. Everyone on the list already had an account, and keeps their password. To print cards again, make new passwords.",
            "Gotowe. Wszyscy z listy mieli już konta i zachowują hasła. Aby znów wydrukować karty, nadaj nowe hasła.",
          ),
        ),
        h(
          "div",
          {},
          button(t("New passwords", "Nowe hasła"), () => resetPasswords(others)),
        ),
      );
  }

  /** @param {string} text @param {boolean} mayPass whether the same list could work next time */
  function showRefusal(text, mayPass) {
    const again = button(t("Check the list again", "Sprawdź listę ponownie"), () => changed());
    const advice = t(
      "Nobody was added. Correct the list, and give it again.",
      "Nikogo nie dodano. Popraw listę i podaj ją ponownie.",
    );
    show(problem(text), mayPass ? h("div", {}, again) : hint(advice));
  }

  /** @param {...import("../app/dom.js").Child} content */
  function show(...content) {
    result.inert = false;
    fill(result, ...content);
  }

  function warnIfAlone() {
    alone.hidden = !supervised.input.checked || group.input.value.trim() !== "";
  }

  group.input.addEventListener("input", () => source.list() && changed(TYPING_PAUSE));
  supervised.input.addEventListener("change", warnIfAlone);
  read("groups").then(({ answer }) => answer && group.suggest(answer.groups));
  show(instructions());
  return h("div", { class: "import" }, controls, result);
}

/** @param {(pause?: number) => void} onChange */
function listSource(onChange) {
  /** @type {Blob | null} */
  let chosen = null;
  const picker = h("input", { type: "file", hidden: true, onchange: take });
  const fileName = h("span", { class: "hint clip" }, "XLSX, CSV, TXT");
  const encoding = select(ENCODINGS);
  const encodingField = field(
    t("Letters look wrong? Choose the encoding", "Złe litery? Wybierz kodowanie"),
    encoding,
  );
  const text = h("textarea", {
    rows: 8,
    spellcheck: "false",
    oninput: () => onChange(TYPING_PAUSE),
  });
  const choose = button(t("Choose a file", "Wybierz plik"), () => picker.click());
  const panes = {
    file: h(
      "div",
      { class: "stack" },
      h("div", { class: "row" }, choose, fileName, picker),
      encodingField,
    ),
    text: field(t("One pupil on each line", "Jeden uczeń w wierszu"), text),
  };
  const way = choice(
    t("The list", "Lista"),
    [
      ["file", t("From a file", "Z pliku")],
      ["text", t("Paste or type", "Wklej lub wpisz")],
    ],
    (value) => {
      for (const [name, pane] of Object.entries(panes)) pane.hidden = name !== value;
      onChange();
    },
  );

  /** Keeps a copy, so that what is imported is what was shown, even if the file is saved again. */
  async function take() {
    const file = picker.files?.[0];
    if (!file) return;
    const bytes = await file
      .slice(0, LARGEST_FILE + 1)
      .arrayBuffer()
      .catch(() => null);
    picker.value = ""; // or choosing the corrected file would change nothing
    chosen = bytes && new Blob([bytes]);
    fill(
      fileName,
      bytes ? file.name : t("That file cannot be opened.", "Nie da się otworzyć tego pliku."),
    );
    encoding.value = "";
    encodingField.hidden = !bytes || /\.xlsx$/i.test(file.name);
    onChange();
  }

  panes.text.hidden = encodingField.hidden = true;
  encoding.addEventListener("change", () => onChange());
  const isFile = () => way.value() === "file";
  return {
    element: h("div", { class: "stack" }, way.element, panes.file, panes.text),
    encoding: () => (isFile() ? encoding.value : ""),
    list: () => (isFile() ? chosen : text.value.trim() ? new Blob([text.value]) : null),
  };
}

/** @param {string} text */
const problem = (text) => h("p", { class: "problem", role: "alert" }, text);

/** @param {number} fresh @param {number} existing */
function summary(fresh, existing) {
  return t(
    `New: ${fresh}. Already have an account: ${existing}. Nothing is saved yet.`,
    `Nowi: ${fresh}. Mają już konto: ${existing}. Nic jeszcze nie zapisano.`,
  );
}

function instructions() {
  const steps = [
    t(
      "Give the class list: a spreadsheet with the columns “first name” and “surname”, or just the names, one on each line.",
      "Podaj listę klasy: arkusz z kolumnami „imię” i „nazwisko” albo same imiona i nazwiska, po jednym w wierszu.",
    ),
    t(
      "Check the accounts that will be made. Logins and passwords are made up, unless the list has the columns “login” and “password”.",
      "Sprawdź, jakie konta powstaną. Loginy i hasła zostaną wymyślone, chyba że lista ma kolumny „login” i „hasło”.",
    ),
    t("Print the login cards, and hand them out.", "Wydrukuj karty logowania i je rozdaj."),
  ];
  return [
    h("h2", {}, t("Three steps", "Trzy kroki")),
    h(
      "ol",
      { class: "stack" },
      steps.map((step) => h("li", {}, step)),
    ),
  ];
}

/** @param {Row[]} rows */
function previewTable(rows) {
  /** @param {Row} row */
  function password({ is_new, has_own_password }) {
    if (!is_new) return t("unchanged", "bez zmian");
    return has_own_password ? t("from the list", "z listy") : t("new", "nowe");
  }
  return table(
    [
      t("Row", "Wiersz"),
      t("First name", "Imię"),
      t("Surname", "Nazwisko"),
      "Login",
      t("Password", "Hasło"),
    ],
    rows.map((row) => [row.row, row.first_name, row.surname, h("b", {}, row.name), password(row)]),
  );
}
