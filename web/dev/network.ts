/** A worse network for this tab's room, so that an author feels what a distant player will. */

export interface Conditions {
  /** Each way. */
  delayMs: number;
  jitterMs: number;
}

const KEY = "playhall:dev:network";

export let conditions: Conditions = {
  delayMs: 0,
  jitterMs: 0,
  ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}"),
};
let stalledUntil = 0;

export function setConditions(changes: Partial<Conditions>): void {
  conditions = { ...conditions, ...changes };
  sessionStorage.setItem(KEY, JSON.stringify(conditions));
}

export function stall(ms: number): void {
  stalledUntil = performance.now() + ms;
}

/** One direction of a socket. As in TCP, nothing overtakes. */
function lane(): (deliver: () => void) => void {
  const queue: { due: number; deliver(): void }[] = [];
  function drain() {
    while (queue[0] && Math.max(queue[0].due, stalledUntil) <= performance.now()) queue.shift()?.deliver();
    if (queue[0]) setTimeout(drain, Math.max(queue[0].due, stalledUntil) - performance.now());
  }
  return (deliver) => {
    const due = performance.now() + conditions.delayMs + Math.random() * conditions.jitterMs;
    if (queue.push({ due, deliver }) === 1) drain();
  };
}

/** Sockets to rooms that are opened from now on obey the conditions. */
export function installNetwork(): void {
  globalThis.WebSocket = class extends WebSocket {
    constructor(url: string | URL, protocols?: string | string[]) {
      super(url, protocols);
      if (!this.url.includes("/v1/rooms/")) return;
      const [up, down, send] = [lane(), lane(), this.send.bind(this)];
      this.send = (data) => up(() => this.readyState === this.OPEN && send(data));
      const delayed = new WeakSet<Event>();
      const delay = (event: Event, again: () => Event) => {
        if (delayed.has(event) || isPerfect()) return;
        event.stopImmediatePropagation();
        waiting++;
        down(() => {
          const copy = again();
          waiting--;
          delayed.add(copy);
          queueMicrotask(() => this.dispatchEvent(copy));
        });
      };
      let waiting = 0;
      const isPerfect = () =>
        !(waiting || conditions.delayMs || conditions.jitterMs) && stalledUntil <= performance.now();
      this.addEventListener("message", (event) =>
        delay(event, () => new MessageEvent("message", { data: event.data })),
      );
      this.addEventListener("close", (event) =>
        delay(event, () => new CloseEvent("close", { code: event.code })),
      );
    }
  };
}
