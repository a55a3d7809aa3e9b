import { account } from "../app/account.js";
import { fill, form, h, plainInput } from "../app/dom.js";
import { icon } from "../app/icons.js";
import { t } from "../app/language.js";
import { loginForm, loginPage } from "../app/login_form.js";
import { openSocket } from "../app/server.js";
import { OutputLog } from "./output_log.js";
import { SidePanel } from "./side_panel.js";
import { Telnet } from "./telnet.js";

const MOST_REMEMBERED = 200;

/** @type {string[]} commands, never passwords */
let typed = [];

/** @param {import("../app/main.js").Route} route */
export function show({ signal }) {
  if (account.member) return terminal(signal);
  const title = t("Jamy & Nory needs an account", "Do gry Jamy & Nory potrzebne jest konto");
  return loginPage("mud", title, loginForm(["login", "register"]));
}

/** @param {AbortSignal} signal */
function terminal(signal) {
  const [log, panel] = [new OutputLog(), new SidePanel(send)];
  const prompt = h("label", { for: "command", lang: "pl" });
  const input = plainInput({
    id: "command",
    autofocus: true,
    enterkeyhint: "send",
    maxlength: 1000,
    onkeydown: browse,
  });
  /** @type {Telnet | null} */
  let telnet = null;
  let recalled = typed.length;
  const isPlaying = () => prompt.textContent?.startsWith(">");

  function connect() {
    const socket = openSocket("mud");
    const token = account.member?.token;
    /** @type {Telnet} */
    const session = new Telnet((bytes) => socket.send(bytes), {
      text: (text) => log.write(text),
      secret: (isSecret) => (input.type = isSecret ? "password" : "text"),
      gmcp(name, data) {
        if (name === "Char.Vitals") panel.showLife(data);
        else if (name === "Room.Info") panel.showRoom(data);
      },
      agreed: () => token && session.sendGmcp("Char.Login", { token }),
    });
    socket.onopen = () => (signal.aborted ? socket.close() : (telnet = session));
    let skipsGreeting = Boolean(token); // it asks for a name, which the token gives
    socket.onmessage = ({ data }) => {
      session.feed(new Uint8Array(data));
      const question = log.takePrompt();
      if (!question) return;
      if (skipsGreeting) log.clear();
      else ask(question);
      skipsGreeting = false;
    };
    socket.onclose = () => {
      telnet = null;
      log.note(
        t("Disconnected. Press Enter to return.", "Rozłączono. Naciśnij Enter, aby wrócić."),
      );
      fill(prompt);
      panel.showClosed(reconnect);
    };
    signal.addEventListener("abort", () => telnet === session && socket.close());
    ask("…");
  }

  function reconnect() {
    if (!prompt.textContent) connect();
  }

  /** @param {string} question */
  function ask(question) {
    if (question === prompt.textContent) return;
    fill(prompt, question);
    input.placeholder = isPlaying() ? t("a command, such as help", "polecenie, np. pomoc") : "";
    panel.follow(question);
  }

  /** @param {string} line */
  function send(line) {
    if (!telnet) return reconnect();
    log.note(`${prompt.textContent}${input.type === "password" ? "" : line}`);
    telnet.sendLine(line);
    if (matchMedia("(pointer: fine)").matches) input.focus();
  }

  function submit() {
    const line = input.value;
    if (isPlaying() && input.type !== "password" && line.trim() && line !== typed.at(-1))
      typed = [...typed, line].slice(-MOST_REMEMBERED);
    recalled = typed.length;
    input.value = "";
    send(line);
  }

  /** @param {KeyboardEvent} event */
  function browse(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    recalled = Math.max(0, Math.min(typed.length, recalled + step));
    input.value = typed[recalled] ?? "";
  }

  connect();
  const enter = h(
    "button",
    { class: "primary square", "aria-label": t("Send", "Wyślij") },
    icon("send"),
  );
  return h(
    "div",
    { class: "page filled mud" },
    h("div", { class: "terminal" }, log.element, form("row", submit, prompt, input, enter)),
    panel.element,
  );
}

account.on("change", () => (typed = []));
