// The login form: as a guest, with an account, or with a new one.

import { account } from "./account.js";
import { field, fill, form, h, hint, plainInput } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { choice, dialog } from "./popups.js";
import { explain } from "./refusals.js";

/** @typedef {"guest" | "login" | "register"} Method */

const METHODS = {
  guest: {
    tab: t("Guest", "Gość"),
    submit: t("Play as a guest", "Graj jako gość"),
    note: t(
      "No password. A guest plays chess and talks with opponents.",
      "Bez hasła. Gość gra w szachy i rozmawia z przeciwnikami.",
    ),
  },
  login: { tab: t("Log in", "Logowanie"), submit: t("Log in", "Zaloguj się"), note: "" },
  register: {
    tab: t("Register", "Rejestracja"),
    submit: t("Create the account", "Załóż konto"),
    note: t(
      "One account serves chess, chat and the MUD. The password needs 8 characters.",
      "Jedno konto do szachów, czatu i MUD-a. Hasło ma co najmniej 8 znaków.",
    ),
  },
};

export const GUEST_NAME = t("guest", "gość");

/** @param {Method[]} methods the first is chosen @param {() => void} [onLoggedIn] */
export function loginForm(methods, onLoggedIn) {
  const name = plainInput({
    name: "name",
    maxlength: 32,
    autocomplete: "username",
    autofocus: true,
  });
  const password = h("input", { name: "password", type: "password" });
  const passwordField = field(t("Password", "Hasło"), password);
  const [note, problem] = [hint(""), h("p", { class: "problem", role: "alert" })];
  const submit = h("button", { class: "primary large" });
  const tabs = choice(
    t("How to enter", "Sposób wejścia"),
    methods.map((method) => [method, METHODS[method].tab]),
    adapt,
  );
  const method = () => /** @type {Method} */ (tabs.value());

  function adapt() {
    const isGuest = method() === "guest";
    passwordField.hidden = isGuest;
    name.required = password.required = !isGuest;
    name.placeholder = isGuest ? GUEST_NAME : "";
    password.autocomplete = method() === "register" ? "new-password" : "current-password";
    fill(submit, METHODS[method()].submit);
    fill(note, METHODS[method()].note);
    fill(problem);
    note.hidden = !note.textContent;
  }

  async function enter() {
    submit.disabled = true;
    const secret = method() === "guest" ? "" : password.value;
    const refusal = await account.logIn(method(), {
      name: name.value.trim() || GUEST_NAME,
      password: secret,
    });
    submit.disabled = false;
    fill(problem, refusal && explain(refusal));
    if (!refusal) onLoggedIn?.();
  }

  adapt();
  return form(
    "stack login-form",
    enter,
    methods.length > 1 && tabs.element,
    field(t("Name", "Imię"), name),
    passwordField,
    note,
    problem,
    submit,
  );
}

/** @param {...Method} methods */
export function openLoginDialog(...methods) {
  const open = dialog(
    t("Come in", "Wejdź do środka"),
    loginForm(methods, () => open.close()),
  );
}

/**
 * Stands in for a page that needs a name. The router shows the page once there is one.
 * @param {import("./icons.js").Icon} iconName @param {string} title @param {HTMLElement} content
 */
export function loginPage(iconName, title, content) {
  return h(
    "div",
    { class: "page" },
    h("section", { class: "card centered" }, icon(iconName), h("h1", {}, title), content),
  );
}
