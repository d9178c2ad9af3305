import { h } from "./dom.js";

const URGENT_SECONDS = 5;

/** It keeps its own time, so the page is not redrawn every second. */
class Countdown extends HTMLElement {
  static observedAttributes = ["until"];
  #timer = 0;

  connectedCallback() {
    this.#timer = setInterval(() => this.attributeChangedCallback(), 250);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  attributeChangedCallback() {
    const seconds = Math.max(0, Math.ceil((Number(this.getAttribute("until")) - Date.now()) / 1000));
    this.dataset.left = seconds < 100 ? String(seconds) : `${Math.ceil(seconds / 60)}′`;
    this.toggleAttribute("data-urgent", seconds <= URGENT_SECONDS);
  }
}
customElements.define("count-down", Countdown);

/** @param {number | null | undefined} until Milliseconds on this device's clock. */
export const countdown = (until) => (until ? h("count-down", { role: "timer", until }) : null);
