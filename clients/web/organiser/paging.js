// A list that the server gives a page at a time, newest first.

import { button } from "../app/dom.js";
import { t } from "../app/language.js";
import { read } from "./requests.js";

/** The server's. A shorter page is the last. */
export const PAGE = 100;

/** @param {string} route @param {string} key of the list in the answer @param {Record<string, string>} [parameters] */
export function pagedList(route, key, parameters) {
  let wanted = 1;
  return {
    /** @returns {Promise<import("../app/server.js").Reply>} answered by `{ items, hasMore }` */
    async load() {
      /** @type {{ id: number }[]} */
      const items = [];
      for (let page = 1; ; page++) {
        const { answer, refusal } = await read(route, {
          ...parameters,
          before: items.at(-1)?.id ?? 0,
        });
        if (refusal) return { refusal };
        items.push(...answer[key]);
        const hasMore = answer[key].length >= PAGE;
        if (!hasMore || page >= wanted) return { answer: { items, hasMore, wanted } };
      }
    },

    /** @param {() => Promise<unknown>} refresh */
    olderButton(refresh) {
      return button(t("Show older", "Pokaż starsze"), () => {
        wanted++;
        return refresh();
      });
    },
  };
}
