// A box for typed moves. The server judges the text as it is typed.

import { fill, form, h, plainInput } from "../app/dom.js";
import { language, t } from "../app/language.js";
import { explain } from "../app/refusals.js";
import { uciOf } from "./match.js";
import { session } from "./session.js";

/** Half of a move is never valid, so the reason waits for a pause in the typing. */
const PAUSE = 450;

/** @param {import("./match.js").Match} match @param {(uci: string) => void} play @param {AbortSignal} signal */
export function moveForm(match, play, signal) {
  const example = t("e4, Nf3", "e4, Sf3");
  const input = plainInput({
    id: "move",
    placeholder: example,
    maxlength: 40,
    "aria-describedby": "move-verdict",
  });
  const confirm = h("button", { class: "primary", disabled: true }, t("Confirm", "Zatwierdź"));
  const why = h("p", { id: "move-verdict", class: "hint", "aria-live": "polite" });
  let validated = "";
  /** @type {string | undefined} the typed move in UCI, once the server has found it valid */
  let valid;
  let timer = 0;
  const question = () => `${match.plies.length} ${match.isMyTurn} ${input.value.trim()}`;

  /** @param {string} text */
  function showVerdict(text, isProblem = false) {
    clearTimeout(timer);
    fill(why, text);
    why.classList.toggle("wrong", isProblem);
    input.ariaInvalid = `${isProblem}`;
  }

  /** @param {number} pause @returns {Promise<typeof valid>} */
  async function validate(pause) {
    const asked = (validated = question());
    valid = undefined;
    confirm.disabled = true;
    showVerdict(
      match.isMyTurn
        ? t("Your move.", "Twój ruch.")
        : t("Your opponent is thinking.", "Przeciwnik myśli."),
    );
    if (!input.value.trim()) return;
    const answer = await session.ask("check", { game: match.id, lang: language }, input.value);
    if (asked !== question()) return;
    if (answer.kind === "error") {
      clearTimeout(timer);
      timer = setTimeout(() => showVerdict(explain(answer), true), pause);
      return;
    }
    confirm.disabled = false;
    showVerdict(`✓ ${answer.text}`);
    return (valid = uciOf({ ...answer.attributes, move: answer.text }));
  }

  async function submit() {
    const uci = valid ?? (await validate(0));
    if (!uci || match.sent) return;
    input.value = "";
    play(uci);
    validate(0);
  }

  input.addEventListener("input", () => validate(PAUSE));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // a form ignores Enter while its button waits for the verdict
    submit();
  });
  match.on("change", () => validated !== question() && validate(0));
  session.on("ready", () => validate(0), signal);
  validate(0);
  match.on("refused", (error) => showVerdict(explain(error), true));
  return form(
    "move-form",
    submit,
    h("div", { class: "row" }, h("label", { for: "move" }, t("Move", "Ruch")), input, confirm),
    why,
  );
}
