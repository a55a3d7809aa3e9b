import { button, field, fill, h, plainInput } from "./dom.js";
import { t } from "./language.js";

/**
 * A labelled box for a password, with a button that shows what is typed.
 * @param {string} label @param {string} name @param {"current-password" | "new-password"} purpose
 */
export function passwordField(label, name, purpose) {
  const input = plainInput({ name, type: "password", autocomplete: purpose, required: true });
  const toggle = button("", () => show(input.type === "password"), "quiet small");

  /** @param {boolean} isShown */
  function show(isShown) {
    input.type = isShown ? "text" : "password";
    fill(toggle, isShown ? t("Hide", "Ukryj") : t("Show", "Pokaż"));
  }

  show(false);
  return { input, element: h("div", { class: "password" }, field(label, input), toggle) };
}
