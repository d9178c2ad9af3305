import { redraw } from "./dom.js";
import { complain } from "./toast.js";

let isBusy = false;

/**
 * An event handler for work that asks the server. It shows a refusal, and a double click counts once.
 * @param {() => Promise<unknown>} work
 */
export const attempt = (work) => async () => {
  if (isBusy) return;
  isBusy = true;
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    isBusy = false;
    redraw();
  }
};
