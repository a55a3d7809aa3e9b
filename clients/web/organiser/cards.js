// Login cards. The server cannot show a password twice, and the browser must not store one, so
// they last only as long as this tab.

import { account } from "../app/account.js";
import { button, fill, h, hint } from "../app/dom.js";
import { Emitter } from "../app/emitter.js";
import { t } from "../app/language.js";
import { confirmed } from "../app/popups.js";
import { explain } from "../app/refusals.js";
import { addressField } from "./card_address.js";
import { realName } from "./directory.js";
import { checkbox } from "./forms.js";
import { batches, post } from "./requests.js";

/** @typedef {{ name: string, password: string, first_name: string, surname: string }} Card */

/** The server's limit. */
const CODES_AT_A_TIME = 10;

/** @extends {Emitter<{ change: void }>} */
class Cards extends Emitter {
  /** @type {Card[]} */ latest = [];
  /** @type {Card[]} kept, because a browser does not tell a print from a cancelled one */
  earlier = [];
  arePrinted = false;

  /** @param {Card[]} fresh they join the cards that still wait to be printed */
  add(fresh) {
    if (!account.member) return;
    const names = new Set(fresh.map((card) => card.name));
    const [latest, earlier] = [this.latest, this.earlier].map((list) =>
      list.filter((card) => !names.has(card.name)),
    );
    if (this.arePrinted) this.#become(fresh, [...earlier, ...latest]);
    else this.#become([...latest, ...fresh], earlier);
  }

  forget() {
    this.#become([], []);
  }

  /** @param {Card[]} latest @param {Card[]} earlier */
  #become(latest, earlier) {
    Object.assign(this, { latest, earlier, arePrinted: false });
    this.emit("change");
  }
}

export const cards = new Cards();
account.on("change", (formerName) => formerName || cards.forget());
addEventListener("beforeunload", (event) => {
  if (cards.latest.length && !cards.arePrinted) event.preventDefault();
});

export function showCards() {
  location.hash = "#/organiser/cards";
}

/** @param {import("../app/main.js").Route} route */
export function cardsView({ signal }) {
  const box = h("div", { class: "stack" });
  const draw = () => fill(box, cards.latest.length ? sheet(signal) : noCards());
  cards.on("change", draw, signal);
  addEventListener("afterprint", () => (cards.arePrinted = true), { signal });
  draw();
  return box;
}

function noCards() {
  return hint(
    t(
      "Cards appear here when you add a class or make new passwords. The server cannot show an old password, so for a lost card make a new one under Players.",
      "Karty pojawią się tu, gdy dodasz klasę albo nadasz nowe hasła. Serwer nie pokaże starego hasła, więc za zgubioną kartę nadaj nowe w zakładce Gracze.",
    ),
  );
}

/** @param {AbortSignal} signal */
function sheet(signal) {
  const list = h("ul", { class: "login-cards" });
  const problem = h("div", { class: "row wrap problem", role: "alert" });
  const address = addressField(draw);
  const withPassword = checkbox(
    t("Put the password in the QR code", "Umieść hasło w kodzie QR"),
    false,
    t(
      "Nothing to type, but the device's history keeps it. Not for shared devices.",
      "Nie trzeba nic wpisywać, ale hasło zostaje w historii urządzenia. Nie do wspólnych urządzeń.",
    ),
  );
  const { length } = cards.earlier;
  const withEarlier = checkbox(
    t(`Also the earlier cards (${length})`, `Także wcześniejsze karty (${length})`),
    false,
  );
  const print = button(t("Print the cards", "Drukuj karty"), () => window.print(), "primary");
  let version = 0;

  async function draw() {
    const [asked, base] = [++version, address.value()];
    const shown = [...cards.latest, ...(withEarlier.input.checked ? cards.earlier : [])];
    const images = shown.map(() => h("img", { alt: t("QR code", "Kod QR"), hidden: true }));
    fill(
      list,
      shown.map((card, index) => loginCard(card, base, images[index])),
    );
    fill(problem);
    print.disabled = true;
    if (!base) return;
    const links = shown.map((card) => loginLink(base, card, withPassword.input.checked));
    for (const texts of batches(links, CODES_AT_A_TIME)) {
      const { answer, refusal } = await post("qr", { texts });
      if (asked !== version || signal.aborted) return;
      if (refusal) {
        const text = t("Some cards have no QR code.", "Części kart brakuje kodu QR.");
        fill(
          problem,
          `${text} ${explain(refusal)}`,
          button(t("Try again", "Spróbuj ponownie"), draw, "small"),
        );
        break;
      }
      for (const src of answer.images) Object.assign(images.shift() ?? {}, { src, hidden: false });
    }
    print.disabled = false;
  }

  async function discard() {
    const question = t(
      "Discard these cards? Their passwords cannot be shown again.",
      "Odrzucić te karty? Ich haseł nie da się już pokazać.",
    );
    if (await confirmed(question, t("Discard", "Odrzuć"))) cards.forget();
  }

  for (const box of [withPassword, withEarlier]) box.input.addEventListener("change", draw);
  draw();
  const note = t(
    "Print them now, or save them as a PDF from the print window. Once you close or reload this tab, the passwords are gone.",
    "Wydrukuj je teraz albo zapisz jako PDF w oknie drukowania. Po zamknięciu lub odświeżeniu tej strony hasła znikną.",
  );
  return [
    h(
      "div",
      { class: "stack screen-only" },
      h(
        "div",
        { class: "row wrap" },
        print,
        button(t("Discard the cards", "Odrzuć karty"), discard),
        hint(note),
      ),
      h(
        "div",
        { class: "columns" },
        address.element,
        h("div", { class: "stack" }, withPassword.element, length > 0 && withEarlier.element),
      ),
      problem,
    ),
    list,
  ];
}

/**
 * A browser sends nothing after `#` to a server, so no server or proxy can log it.
 * @param {string} base @param {Card} card @param {boolean} hasPassword
 */
function loginLink(base, { name, password }, hasPassword) {
  return `${base}/#/card?${new URLSearchParams({ name, ...(hasPassword && { password }) })}`;
}

/** @param {Card} card @param {string} address @param {HTMLElement} image */
function loginCard(card, address, image) {
  const lines = [
    [t("Address", "Adres"), address],
    ["Login", card.name],
    [t("Password", "Hasło"), card.password],
  ];
  const terms = lines.flatMap(([label, text]) => [h("dt", {}, label), h("dd", {}, text)]);
  return h(
    "li",
    {},
    h("h3", { class: "clip" }, realName(card) || card.name),
    h("dl", {}, terms),
    image,
  );
}
