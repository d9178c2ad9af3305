// What holds for every click made with a mouse or a finger.

/** Where the latest run of clicks began. @type {Element | null} */
let firstTarget = null;

/** Listens in the capture phase, ahead of the target's own handler. @param {MouseEvent} event */
export function onClick(event) {
  if (event.detail === 0) return; // It came from the keyboard.
  const target = /** @type {Element} */ (event.target).closest("a, button, summary");
  if (event.detail === 1) firstTarget = target;
  else if (firstTarget && !firstTarget.isConnected) {
    // The rest of a double click must not press whatever has taken the button's place.
    event.preventDefault();
    event.stopPropagation();
  }
  // A button that kept the focus would take the Enter that is meant for Play.
  if (target instanceof HTMLElement && !target.closest(".hand")) target.blur();
}
