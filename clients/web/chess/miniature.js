import { h } from "../app/dom.js";
import { PieceLayer } from "./piece_layer.js";
import { piecesOf } from "./position.js";

/**
 * A small board, only to look at.
 * @param {string} fen @param {import("./position.js").Color} side
 */
export function miniature(fen, side = "white") {
  const pieceLayer = new PieceLayer();
  pieceLayer.face(side);
  pieceLayer.show(piecesOf(fen));
  return h("div", { class: "board miniature" }, pieceLayer.element);
}
