// Joining codes, with which people register by themselves.

import { admission } from "../app/admission.js";
import { button, field, h, hint } from "../app/dom.js";
import { t, when } from "../app/language.js";
import { DAY, HOUR, actionDialog, durationField, groupField, supervisedBox } from "./forms.js";
import { act, liveView, read } from "./requests.js";

/** @typedef {{ code: string, group: string, supervised: boolean, expires: number, uses_left: number }} Code */

const UNUSED = {
  code: "",
  open: t(
    "Anyone can register on this server, so the form asks for no code. To use codes, ask whoever runs it to set TAWERNA_REGISTRATION=code.",
    "Na tym serwerze każdy może założyć konto, więc formularz nie pyta o kod. Aby używać kodów, poproś administratora o ustawienie TAWERNA_REGISTRATION=code.",
  ),
  closed: t(
    "Registration is closed on this server, even with a code. To use codes, ask whoever runs it to set TAWERNA_REGISTRATION=code.",
    "Rejestracja na tym serwerze jest zamknięta, nawet z kodem. Aby używać kodów, poproś administratora o ustawienie TAWERNA_REGISTRATION=code.",
  ),
};

/** @param {import("../app/main.js").Route} route */
export function codesView({ signal }) {
  const note = t(
    "Write a code on the board. Whoever registers with it joins its group.",
    "Napisz kod na tablicy. Kto założy z nim konto, trafi do jego grupy.",
  );
  const add = button(t("New code", "Nowy kod"), newCode, "primary");
  return [
    h("div", { class: "row intro" }, hint(note), add),
    liveView(signal, () => read("codes"), codeList).element,
  ];
}

/** @param {{ codes: Code[] }} answer */
function codeList({ codes }) {
  const unused = UNUSED[admission.registration];
  return [
    unused && h("p", { class: "caution" }, unused),
    codes.length
      ? h("ul", { class: "entries" }, codes.map(codeRow))
      : hint(t("No code is in use.", "Żaden kod nie jest ważny.")),
  ];
}

/** @param {Code} code */
function codeRow({ code, group, supervised, expires, uses_left }) {
  const end = when(new Date(1000 * expires));
  const terms = [
    group && t(`Group ${group}`, `Grupa ${group}`),
    supervised && t("Supervised", "Pod opieką"),
    t(`Valid until ${end}`, `Ważny do ${end}`),
    t(`Places left: ${uses_left}`, `Wolnych miejsc: ${uses_left}`),
  ];
  const revoke = () =>
    actionDialog(
      {
        title: t(`Revoke the code ${code}?`, `Unieważnić kod ${code}?`),
        submit: t("Revoke", "Unieważnij"),
        isFinal: true,
        act: () => act("codes/revoke", { code }),
      },
      h(
        "p",
        {},
        t("Those who have used it keep their accounts.", "Kto go już użył, zachowa konto."),
      ),
    );
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("code", { class: "joining-code" }, code),
      hint(terms.filter(Boolean).join(" · ")),
    ),
    button(t("Revoke", "Unieważnij"), revoke, "small danger"),
  );
}

function newCode() {
  const group = groupField("groups-to-join", []);
  const supervised = supervisedBox(true);
  const time = durationField(
    t("Valid for", "Ważny przez"),
    [HOUR, DAY, 7 * DAY, 30 * DAY],
    7 * DAY,
  );
  const uses = h("input", { type: "number", min: 1, max: 10_000, value: 40, required: true });
  read("groups").then(({ answer }) => answer && group.suggest(answer.groups));
  actionDialog(
    {
      title: t("New code", "Nowy kod"),
      submit: t("Make the code", "Utwórz kod"),
      act: () =>
        act("codes/new", {
          group: group.input.value.trim(),
          supervised: supervised.input.checked,
          minutes: time.minutes(),
          uses: uses.valueAsNumber,
        }),
    },
    group.element,
    supervised.element,
    time.element,
    field(t("How many people may use it", "Ile osób może go użyć"), uses),
  );
}
