// Fetching a static site's own files, and saying plainly why that failed.

import { fetchRange } from "./files.js";
import { MorrisError } from "./index.js";

/** A download that brings nothing for so long has stalled. */
const STALL_MS = 15_000;
/** The status of a failure that trying again at once would not mend. */
export const LASTING = 424;

/**
 * @typedef {object} Download
 * @property {string} what the file, in words
 * @property {RequestInit} [init]
 * @property {[start: number, end: number]} [range] the part that is wanted; a host may give the whole file
 * @property {AbortSignal} [signal] for the user to cancel it
 * @property {(response: Response, bytes: number) => void} [onBytes] with all that have come so far
 */

/**
 * @param {string | URL} address
 * @param {Download} download
 */
export async function download(address, { what, init, range, signal, onBytes }) {
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = watch();
  try {
    const request = { ...init, signal: AbortSignal.any([stall.signal, ...(signal ? [signal] : [])]) };
    const response = await (range ? fetchRange(address, range, request) : fetch(address, request));
    if (!response.ok) throw refusal(what, response.status);
    const reader = response.body?.getReader();
    const chunks = [];
    let length = 0;
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      clearTimeout(timer);
      timer = watch();
      chunks.push(chunk.value);
      length += chunk.value.length;
      onBytes?.(response, length);
    }
    return { status: response.status, bytes: new Uint8Array(await new Blob(chunks).arrayBuffer()) };
  } catch (error) {
    if (error instanceof MorrisError) throw error;
    if (signal?.aborted) throw new MorrisError("the download was cancelled", LASTING);
    if (stall.signal.aborted)
      throw new MorrisError(`the download of ${what} has stalled; check your connection, and retry`, LASTING);
    throw new MorrisError(`${what} could not be fetched: the site's host does not answer, or you are offline`, 0);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {string} what
 * @param {number} status
 */
function refusal(what, status) {
  if (status >= 500)
    return new MorrisError(`the site's host failed to give ${what} (status ${status}); retry later`, status);
  const fault = status === 404 ? "lacks" : "refuses";
  return new MorrisError(`the site's host ${fault} ${what} (status ${status}); its owner has to mend that`, LASTING);
}
