// The server words its errors in English. These are their Polish versions, by code.
// Only the reasons why a move is invalid come in Polish already, when asked with `lang`.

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
  offline: "Serwer nie odpowiada.",
  "player-offline": "Tego gracza teraz tu nie ma.",
  shutdown: "Serwer kończy pracę.",
  "too-many-connections": "Zbyt wiele połączeń z tego adresu.",
  "too-many-games": "Zbyt wiele rozpoczętych partii.",
  "too-many-invitations": "Zbyt wiele zaproszeń czeka na odpowiedź.",
  "too-many-registrations": "Zbyt wiele nowych kont z tego adresu. Spróbuj później.",
  "unknown-game": "Nie ma takiej partii ani zaproszenia.",
  "unknown-player": "Na tym serwerze nie ma takiego gracza.",
};

/** @param {import("./account.js").Message} error */
export function explain({ attributes, text }) {
  return t(text, POLISH[attributes.code] ?? text);
}
