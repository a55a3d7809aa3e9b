// Makes a double click or tap count once, on every control. It works on the whole document because
// the first click often puts another control under the pointer: the next room's exit, say.
// Controls inside `[data-repeats]`, such as the steps through a history, are meant for quick clicks.

const WITHIN_MILLISECONDS = 400;
const WITHIN_PIXELS = 16;

/** @type {PointerEvent | undefined} the last click that counted */
let last;

/** @param {Event} event @param {string} controls */
function cancelOn(event, controls) {
  const control = event.target instanceof Element && event.target.closest(controls);
  if (!control || control.closest("[data-repeats]")) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}

/** A browser counts a mouse's clicks in `detail`, but not every browser counts taps. */
function isSecond(/** @type {PointerEvent} */ click) {
  if (click.detail === 2) return true;
  if (!last || click.timeStamp - last.timeStamp > WITHIN_MILLISECONDS) return false;
  return Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < WITHIN_PIXELS;
}

export function ignoreDoubleClicks() {
  const onClick = (/** @type {any} */ click) => {
    if (!click.detail) return; // from the keyboard or a screen reader
    if (!(isSecond(click) && cancelOn(click, "button, a, summary"))) last = click;
  };
  addEventListener("click", onClick, true);
  // A held Enter presses the focused button again and again.
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && cancelOn(event, "button, input"),
    true,
  );
  // A click after typing sends something new, however soon it comes.
  addEventListener("beforeinput", () => (last = undefined), true);
  addEventListener("hashchange", () => last?.pointerType === "mouse" && (last = undefined));
}
