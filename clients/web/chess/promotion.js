import { h } from "../app/dom.js";
import { t } from "../app/language.js";
import { translate } from "./piece_layer.js";
import { ROLES } from "./position.js";

/**
 * Offers the four pieces down the pawn's file. A click elsewhere, or Escape, takes the move back.
 * @param {HTMLElement} board @param {string} color `w` or `b` @param {[number, number]} place
 * @param {(role: string) => void} chosen gets the letter as UCI has it
 */
export function askPromotion(board, color, [column, row], chosen) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const close = () => {
    overlay.remove();
    focused?.focus({ preventScroll: true });
  };
  let isArmed = false; // the touch that moved the pawn must not also choose the piece under it
  const buttons = [..."QNRB"].map((role, index) => {
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.detail && !isArmed) return;
      close();
      chosen(role.toLowerCase());
    };
    const piece = h("span", { class: color + role });
    const button = h("button", { type: "button", "aria-label": ROLES[role], onclick }, piece);
    translate(button, column, row ? row - index : index);
    return button;
  });
  const overlay = h(
    "div",
    { class: "promotion", role: "group", "aria-label": t("Promotion", "Promocja") },
    buttons,
  );
  overlay.addEventListener("pointerdown", (event) =>
    event.target === overlay ? close() : (isArmed = true),
  );
  overlay.addEventListener("keydown", (event) => event.key === "Escape" && close());
  board.append(overlay);
  setTimeout(() => buttons[0].focus({ preventScroll: true }));
}
