// Makes a guest through the chess door.

import { Connection, textOf } from "../app/connection.js";
import { language } from "../app/language.js";
import { NO_ANSWER } from "../app/server.js";
import { attributesOf, parse, xml } from "../app/xml.js";

/** @param {string} name @returns {Promise<import("../app/server.js").Reply>} */
export function guestOfChess(name) {
  return new Promise((resolve) => {
    /** @param {import("../app/server.js").Reply} reply */
    const finish = (reply) => {
      resolve(reply);
      connection.close();
    };
    /** @type {Connection} */
    const connection = new Connection("chess", {
      started: () => connection.post(xml("guest", { name, lang: language })),
      changed: () => connection.status === "down" && finish({ refusal: NO_ANSWER }),
      received(bytes) {
        const element = parse(textOf(bytes));
        const { code, ...answer } = attributesOf(element);
        if (element.tagName === "ok") finish({ answer: { ...answer, guest: true } });
        else if (code) finish({ refusal: { code, text: element.textContent ?? "" } });
      },
    });
    connection.open();
  });
}
