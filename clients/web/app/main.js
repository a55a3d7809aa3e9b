// Starts the application, and shows the page that the address names.

import { startClientState } from "../chess/client_state.js";
import { session } from "../chess/session.js";
import { account } from "./account.js";
import { button, fill, h } from "./dom.js";
import { ignoreDoubleClicks } from "./double_click.js";
import { games } from "./games.js";
import { language, t } from "./language.js";
import { markCurrent, navbar } from "./navbar.js";
import { hasOutage } from "./outage.js";
import { notices, toast } from "./popups.js";
import { explain } from "./refusals.js";
import { NO_ANSWER } from "./server.js";

/**
 * What a page's `show` gets. In `#/chess/k3f9?a=b` the detail is `k3f9`.
 * @typedef {object} Route
 * @property {string} detail
 * @property {URLSearchParams} parameters
 * @property {AbortSignal} signal aborted when the player leaves the page
 */

const PRELOAD_AFTER = 5000;

const main = h("main", { tabindex: -1 });
let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, id = "", detail = "", search = ""] =
    location.hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)/) ?? [];
  const game = games.find((each) => each.id === id);
  const page = await import(`../${game?.id ?? "home"}/page.js`).catch(reportError);
  if (signal.aborted) return;
  if (!page) return fill(main, unreachable());
  document.querySelector("dialog")?.close();
  document.title = game ? `${game.title} · Tawerna` : "Tawerna";
  markCurrent(id);
  fill(
    main,
    page.show({ detail: decoded(detail), parameters: new URLSearchParams(search), signal }),
  );
  scrollTo(0, 0);
  // A phone would cover half of the page with its keyboard.
  const wanted = matchMedia("(pointer: fine)").matches && main.querySelector("[autofocus]");
  (wanted instanceof HTMLElement ? wanted : main).focus({ preventScroll: true });
}

/** A browser never asks twice for a module that failed to load. */
function unreachable() {
  const retry = button(t("Try again", "Spróbuj ponownie"), () => location.reload(), "primary");
  return h("div", { class: "card centered" }, NO_ANSWER.text, retry);
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Loads the other pages now, so that they open in an outage and match this version after an upgrade. */
function preloadPages() {
  if (hasOutage()) return void setTimeout(preloadPages, PRELOAD_AFTER);
  for (const id of ["home", ...games.map((game) => game.id)])
    import(`../${id}/page.js`).catch(() => {});
}

account.on("change", route);
account.on("dismissed", (why) => why.code === "bad-login" || toast(explain(why)));
session.on("message", ({ kind, text }) => kind === "announcement" && toast(text));
addEventListener("hashchange", route);

document.documentElement.lang = language;
fill(document.body, navbar, main, notices);
ignoreDoubleClicks();
startClientState();
session.restart();
account.renew();
route();
setTimeout(preloadPages, PRELOAD_AFTER);
