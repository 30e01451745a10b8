/** Asking over HTTP whether the server is there, which costs less than finding out by a socket or a page. */

export const PROBE_MS = 3000;
/** Every tenth probe gets this long, so a very slow link passes too. A browser has few connections to spare. */
const SLOW_PROBE_MS = 15_000;

/** Any answer will do but a server error, which is what a proxy gives while its server is down. */
export async function isReachable(base: string, withinMs: number): Promise<boolean> {
  const options = { cache: "no-store", mode: "no-cors", signal: AbortSignal.timeout(withinMs) } as const;
  return fetch(new URL("healthz", base), options).then(
    (response) => response.status < 500,
    () => false,
  );
}

/**
 * Probes now and after each pause, until one gets through. It does not wait for the last one's end: a probe
 * that was sent into an outage may hang long after that is over. Returns the function that stops it.
 */
export function whenReachable(base: string, pauseMs: () => number, onReached: () => void): () => void {
  let timer: ReturnType<typeof setTimeout>;
  let stopped = false;
  let sent = 0;
  function stop() {
    stopped = true;
    clearTimeout(timer);
  }
  async function probe() {
    timer = setTimeout(probe, pauseMs());
    const reached = await isReachable(base, sent++ % 10 === 0 ? SLOW_PROBE_MS : PROBE_MS);
    if (!reached || stopped) return;
    stop();
    onReached();
  }
  void probe();
  return stop;
}
