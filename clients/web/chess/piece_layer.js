// The layer of pieces above the squares: where each stands, and how it slides or is carried.

import { h } from "../app/dom.js";
import { FILES } from "./position.js";

export class PieceLayer {
  element = h("div", { class: "pieces", "aria-hidden": "true" });
  /** @type {Map<string, HTMLElement>} */ #standing = new Map();
  /** @type {HTMLElement | undefined} */ #carried;
  #isFlipped = false;

  /** @param {import("./position.js").Color} color */
  face(color) {
    this.#isFlipped = color === "black";
    for (const [square, piece] of this.#standing) this.#put(piece, square);
  }

  /**
   * Empty off the board.
   * @param {number} column @param {number} row both from the top left
   */
  squareAt(column, row) {
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return "";
    return this.#isFlipped ? FILES[7 - column] + (row + 1) : FILES[column] + (8 - row);
  }

  /** @param {string} square @returns {[number, number]} column and row */
  placeOf(square) {
    const [file, rank] = [FILES.indexOf(square[0]), +square[1] - 1];
    return this.#isFlipped ? [7 - file, rank] : [file, 7 - rank];
  }

  /** @param {PointerEvent} event */
  squareUnder(event) {
    const [column, row] = this.#pointed(event).map(Math.floor);
    return this.squareAt(column, row);
  }

  /**
   * Each piece that has gone slides to the nearest square that now wants its kind.
   * @param {import("./position.js").Pieces} pieces
   */
  show(pieces) {
    const loose = [...this.#standing].filter(
      ([square, piece]) => pieces.get(square) !== piece.dataset.piece,
    );
    for (const [square] of loose) this.#standing.delete(square);
    for (const [square, kind] of pieces) {
      if (this.#standing.has(square)) continue;
      const [nearest] = loose
        .filter(([, piece]) => piece.dataset.piece === kind)
        .sort(([one], [other]) => this.#distance(one, square) - this.#distance(other, square));
      if (nearest) loose.splice(loose.indexOf(nearest), 1);
      const piece = nearest?.[1] ?? h("div", { class: `piece ${kind}`, "data-piece": kind });
      this.#standing.set(square, piece);
      this.#put(piece, square);
      if (!nearest) this.element.append(piece);
    }
    for (const [, piece] of loose) piece.remove();
  }

  /** @param {string} square @param {PointerEvent} event */
  carry(square, event) {
    this.#carried = this.#standing.get(square);
    if (!this.#carried) return;
    const [column, row] = this.#pointed(event).map(
      (place) => Math.max(0, Math.min(8, place)) - 0.5,
    );
    this.#carried.classList.add("carried");
    translate(this.#carried, column, row);
  }

  /** A carried piece lands on its square at once, without sliding. */
  putDown() {
    const piece = this.#carried;
    if (!piece) return;
    this.#carried = undefined;
    this.#put(piece, piece.dataset.on ?? "");
    piece.getBoundingClientRect(); // applies the place while transitions are still off
    piece.classList.remove("carried");
  }

  /** @param {HTMLElement} piece @param {string} square */
  #put(piece, square) {
    piece.dataset.on = square;
    translate(piece, ...this.placeOf(square));
  }

  /** @param {PointerEvent} event */
  #pointed({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    return [((clientX - left) / width) * 8, ((clientY - top) / width) * 8];
  }

  /** @param {string} one @param {string} other */
  #distance(one, other) {
    const [[x1, y1], [x2, y2]] = [this.placeOf(one), this.placeOf(other)];
    return Math.hypot(x1 - x2, y1 - y2);
  }
}

/** @param {HTMLElement} element @param {number} column @param {number} row */
export function translate(element, column, row) {
  element.style.translate = `${column * 100}% ${row * 100}%`;
}
