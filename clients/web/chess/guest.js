// Makes a guest through the chess door.

import { language } from "../app/language.js";
import { NO_ANSWER, openSocket } from "../app/server.js";
import { attributesOf, parse, xml } from "../app/xml.js";

/** @param {string} name @returns {Promise<import("../app/server.js").Reply>} */
export function guestOfChess(name) {
  const socket = openSocket("chess");
  return new Promise((resolve) => {
    socket.onopen = () => socket.send(xml("guest", { name, lang: language }));
    socket.onclose = () => resolve({ refusal: NO_ANSWER });
    socket.onmessage = ({ data }) => {
      const element = parse(data);
      const { code, ...answer } = attributesOf(element);
      if (element.tagName === "ok") resolve({ answer: { ...answer, guest: true } });
      else if (code) resolve({ refusal: { code, text: element.textContent ?? "" } });
    };
  }).finally(() => socket.close());
}
