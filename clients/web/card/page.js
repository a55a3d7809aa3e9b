// Where the QR code on a login card leads: the login form, filled in with what the code holds.

import { t } from "../app/language.js";
import { loginForm, loginPage } from "../app/login_form.js";

/** @param {import("../app/main.js").Route} route */
export function show({ parameters }) {
  // A password must not stay in the address bar, nor behind the Back button.
  history.replaceState(null, "", "#/card");
  const form = loginForm(["login"], () => location.replace("#/"));
  const boxes = ["name", "password"].map((name) => {
    const box = /** @type {HTMLInputElement} */ (form.querySelector(`[name=${name}]`));
    return Object.assign(box, { value: parameters.get(name) ?? "", autofocus: false });
  });
  (boxes.find((box) => !box.value) ?? boxes[1]).autofocus = true;
  return loginPage("person", t("Log in from your card", "Zaloguj się z karty"), form);
}
