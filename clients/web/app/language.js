import { readStored, store } from "./storage.js";

const preferred = navigator.languages
  .map((tag) => tag.slice(0, 2))
  .find((tag) => tag === "pl" || tag === "en");

/** @type {"en" | "pl"} */
export const language = readStored("language") ?? preferred ?? "en";

/**
 * Both wordings stand side by side where they are used, so neither can go missing.
 * @template Text @param {Text} english @param {Text} polish
 */
export function t(english, polish) {
  return language === "pl" ? polish : english;
}

export function switchLanguage() {
  store("language", t("pl", "en"));
  location.reload();
}

/**
 * The time of day, with the date unless it is today.
 * @param {Date} moment
 */
export function when(moment) {
  const isToday = moment.toDateString() === new Date().toDateString();
  /** @type {Intl.DateTimeFormatOptions} */
  const date = isToday ? {} : { day: "numeric", month: "short" };
  return moment.toLocaleString(language, {
    ...date,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
}
