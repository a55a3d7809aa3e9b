// Dialogs, menus and notices.

import { button, h } from "./dom.js";
import { iconButton } from "./icons.js";
import { t } from "./language.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * Opens a modal dialog, which leaves the page when it closes.
 * @param {string} title @param {...Child} content
 */
export function dialog(title, ...content) {
  const close = iconButton("close", t("Close", "Zamknij"), () => element.close());
  const element = h("dialog", { "aria-label": title }, h("h2", {}, title), ...content, close);
  element.addEventListener("close", () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}

/** @param {string} question @param {string} yes @returns {Promise<boolean>} */
export function confirmed(question, yes) {
  const no = button(t("No", "Nie"), () => asking.close());
  const agree = button(yes, () => asking.close("yes"), "primary");
  const asking = dialog(question, h("div", { class: "row end" }, no, agree));
  return new Promise((resolve) =>
    asking.addEventListener("close", () => resolve(asking.returnValue === "yes")),
  );
}

/** @param {Child} label @param {[string, () => unknown][]} items */
export function menu(label, items) {
  const summary = h("summary", { class: "button quiet" }, label);
  const list = h(
    "div",
    {},
    items.map(([text, act]) => button(text, act, "quiet")),
  );
  const element = h("details", { class: "menu" }, summary, list);
  element.addEventListener("toggle", () => {
    if (element.open) list.scrollIntoView({ block: "nearest" });
  });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    element.open = false;
    summary.focus();
  });
  return element;
}

document.addEventListener("click", (event) => {
  for (const open of document.querySelectorAll(".menu[open]")) {
    if (!event.composedPath().includes(open.children[0])) open.removeAttribute("open");
  }
});

export const notices = h("div", { class: "notices", role: "status" });

/**
 * Shows a notice until the caller removes it.
 * @param {...Child} content
 */
export function notice(...content) {
  return notices.appendChild(h("div", { class: "notice" }, ...content));
}

/**
 * A notice that stays until the player closes it.
 * @param {...Child} content
 */
export function closableNotice(...content) {
  const close = iconButton("close", t("Close", "Zamknij"), () => shown.remove());
  const shown = notice(h("span", {}, ...content), close);
  shown.classList.add("closable");
  return shown;
}

/**
 * A notice that goes by itself.
 * @param {...Child} content
 */
export function toast(...content) {
  const shown = notice(...content);
  setTimeout(() => shown.remove(), 6000);
}

/**
 * Radio buttons that look like tabs.
 * @param {string} label @param {[string, Child][]} options the first is chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function choice(label, options, onChange) {
  const radios = options.map(([value], index) =>
    h("input", {
      type: "radio",
      name: label,
      value,
      checked: !index,
      onchange: () => onChange?.(value),
    }),
  );
  const labels = options.map(([, text], index) =>
    h("label", {}, radios[index], h("span", {}, text)),
  );
  return {
    element: h("div", { class: "choice", role: "radiogroup", "aria-label": label }, labels),
    value: () => radios.find((radio) => radio.checked)?.value ?? "",
  };
}
