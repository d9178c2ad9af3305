/** @import { Problem } from "paizhuo" */
import { record } from "./traffic.js";

export const API_ORIGIN = new URL(
  document.querySelector('meta[name="paizhuo-api"]')?.getAttribute("content") || location.href,
).origin;

const TIMEOUT_MS = 15_000;
const RETRY_SECONDS = [0.25, 0.5, 1, 2, 2, 4, 4, 8, 8];

export class Refusal extends Error {
  /** @param {Problem | null} problem Null if no answer came from the API. */
  constructor(problem, retryAfter = 0) {
    super(problem?.detail ?? "The server cannot be reached.");
    this.problem = problem;
    this.retryAfter = retryAfter;
    this.isPassing = !problem || problem.code === "unavailable" || problem.code === "rate_limited";
  }
}

/**
 * @param {string} method @param {string} path @param {{ token?: string, body?: unknown }} options
 * @returns {Promise<any>} The JSON of a success. Anything else throws a `Refusal`.
 */
export async function request(method, path, { token, body } = {}) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body) headers.set("Content-Type", "application/json");
  let response, reply;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(API_ORIGIN + path, { method, headers, body: JSON.stringify(body), signal });
    reply = response.status === 204 ? undefined : await response.json();
  } catch {
    throw new Refusal(null);
  } finally {
    record({ kind: "request", title: `${method} ${path}`, status: response?.status ?? 0, data: { body, reply } });
  }
  if (!response.ok) throw new Refusal(reply?.code ? reply : null, Number(response.headers.get("Retry-After")));
  return reply;
}

/** For requests that are safe to repeat: it keeps trying through a restart of the server. @type {typeof request} */
export async function insist(method, path, options) {
  for (const seconds of RETRY_SECONDS) {
    try {
      return await request(method, path, options);
    } catch (error) {
      if (!(error instanceof Refusal && error.isPassing)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000 * Math.max(seconds, error.retryAfter)));
    }
  }
  return request(method, path, options);
}
