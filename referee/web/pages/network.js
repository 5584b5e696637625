// A club's Wi-Fi loses requests and answers. The referee carries out a request only once, however often it is sent.

const FIRST_TIMEOUT_MS = 5000;
const LONGEST_TIMEOUT_MS = 20_000;
const RETRY_MS = 700;
export const NO_TOKEN = 401;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Rejects unless the whole answer comes.
 * @param {string} url @param {RequestInit} [request]
 * @returns {Promise<{ ok: boolean, status: number, content: ReturnType<JSON["parse"]> }>}
 */
export async function askOnce(url, request) {
  const response = await fetch(url, request);
  const isJson = response.headers.get("content-type") === "application/json";
  return { ok: response.ok, status: response.status, content: await response[isJson ? "json" : "text"]() };
}

/** @param {string} url @param {RequestInit} [request] @param {() => unknown} [onSilence] */
export async function askUntilAnswered(url, request, onSilence) {
  for (let timeoutMs = FIRST_TIMEOUT_MS; ; timeoutMs = Math.min(2 * timeoutMs, LONGEST_TIMEOUT_MS)) {
    const answer = await askOnce(url, { ...request, signal: AbortSignal.timeout(timeoutMs) }).catch(() => null);
    // After a restart, scanning the new code lets this tab in again too.
    if (answer && answer.status !== NO_TOKEN) return answer;
    onSilence?.();
    await sleep(RETRY_MS);
  }
}
