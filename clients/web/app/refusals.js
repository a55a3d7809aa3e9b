// The page's own wording of the server's refusals, by code. A code that is not here, or not in the
// reader's language, is shown in the server's words.

import { t } from "./language.js";

/** @type {Record<string, string>} */
const POLISH = {
  "bad-clock": "Nieprawidłowe timeControl gry.",
  "bad-fen": "To nie jest prawidłowa pozycja w zapisie FEN.",
  "bad-login": "Nieprawidłowe imię lub hasło, albo sesja wygasła.",
  "bad-name": "Imię ma od 2 do 32 znaków: litery, cyfry, _ lub -.",
  "bad-password": "Hasło musi mieć co najmniej 8 znaków.",
  "bad-signature":
    "W tej partii podpisujesz ruchy, a ta przeglądarka podpisze je tylko przez HTTPS.",
  banned: "To konto jest zablokowane.",
  "game-over": "Partia już się skończyła.",
  kicked: "Administrator zakończył twoje połączenie.",
  "name-taken": "To imię jest już zajęte.",
  "not-your-game": "To nie twoja partia.",
  "not-your-opponent": "Gość może rozmawiać tylko ze swoimi przeciwnikami.",
  "not-your-turn": "Teraz typedMove przeciwnika.",

  "player-offline": "Tego gracza teraz tu nie ma.",
  shutdown: "Serwer kończy pracę.",
  "too-many-connections": "Zbyt wiele połączeń z tego adresu.",
  "too-many-games": "Zbyt wiele rozpoczętych partii.",
  "too-many-invitations": "Zbyt wiele zaproszeń czeka na odpowiedź.",
  "too-many-registrations": "Zbyt wiele nowych kont z tego adresu. Spróbuj później.",
  "unknown-game": "Nie ma takiej partii ani zaproszenia.",
  "unknown-player": "Na tym serwerze nie ma takiego gracza.",
};

/** @type {Record<string, string>} by the condition of an XMPP stanza error */
const XMPP = {
  conflict: t("Someone in the room already has your name.", "Ktoś w tym pokoju ma już twoje imię."),
  "item-not-found": t("There is nobody at this address.", "Pod tym adresem nikogo nie ma."),
  "service-unavailable": t(
    "Not delivered: there is no such person, or their mailbox is full.",
    "Nie dostarczono: nie ma takiej osoby albo ma pełną skrzynkę.",
  ),
  "remote-server-not-found": t(
    "Other Jabber servers cannot be reached from here.",
    "Stąd nie da się pisać na inne serwery Jabbera.",
  ),
  "jid-malformed": t("That is not a Jabber address.", "To nie jest adres Jabbera."),
};

/** @param {import("./server.js").Refusal} refusal */
export function explain({ code, text }) {
  return XMPP[code] ?? t(text, POLISH[code] ?? text);
}
