// Where requests go: to `morris serve`. A static site has another file of this name, which asks a worker.

/** @import {Call, Site} from "./api.js" */
import { Failure } from "./failure.js";

/** Longer than the server takes to give up. */
const PATIENCE_MS = 35_000;

export const site = /** @type {Site | null} */ (null);

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function send({ variant, topic, query, body, method, key }, signal) {
  const address = variant ? `api/${encodeURIComponent(variant)}/${topic}?${new URLSearchParams(query)}` : "api";
  const options = {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: new Headers(key ? { "Morris-Key": key } : {}),
    signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    body,
  };
  const silent = () => Promise.reject(new Failure("the server does not answer; is `morris serve` running?", 0));
  const response = await fetch(address, options).catch(silent);
  if (response.ok) return response.text().catch(silent);
  const refusal = await response.json().catch(() => ({}));
  throw new Failure(refusal.error ?? `the server answered with status ${response.status}`, response.status);
}
