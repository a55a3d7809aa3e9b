// A game's two clocks as the page shows them. The server's clock stops during an outage, so this
// one counts down only while the chess service keeps answering.

/** @typedef {import("./position.js").Color} Color */

export const PROBE_EVERY = 1500;
/** How long the clock runs on the strength of one answer. */
const TRUST = 2 * PROBE_EVERY;

export class Clock {
  /** @type {Record<string, string>} */ #times = {};
  #ply = -1;
  #setAt = 0;
  #runsUntil = 0;
  /** Where the running clock waits for the server's to catch up, in place of jumping back. */
  #ceiling = Infinity;

  get isStopped() {
    return Boolean(this.#times.running) && performance.now() >= this.#runsUntil;
  }

  /** @param {Record<string, string>} times `white-ms`, `black-ms` and `running` @param {number} ply */
  set(times, ply) {
    const running = /** @type {Color} */ (times.running);
    const shown = running && ply === this.#ply ? this.millisecondsLeft(running) : Infinity;
    this.#ceiling = Number(times[`${running}-ms`]) - shown < 2 * TRUST ? shown : Infinity;
    [this.#times, this.#ply, this.#setAt] = [{ ...times }, ply, performance.now()];
    this.#runsUntil = this.#setAt + TRUST;
  }

  /** The service has just answered, so its clock has been running. */
  confirm() {
    this.#runsUntil = performance.now() + TRUST;
  }

  /** Until the next `set`. */
  stop() {
    this.#runsUntil = Math.min(this.#runsUntil, performance.now());
  }

  /** @param {Color} color */
  millisecondsLeft(color) {
    const left = Number(this.#times[`${color}-ms`]);
    if (this.#times.running !== color) return left;
    const spent = Math.min(performance.now(), this.#runsUntil) - this.#setAt;
    return Math.max(0, Math.min(this.#ceiling, left - spent));
  }
}
