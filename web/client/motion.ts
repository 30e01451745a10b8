import { monotonic } from "./clock";
import type { Session } from "./session";
import type { GameTypes } from "./types";

/** How long a slow delivery is remembered. */
const LAG_MEMORY_SECONDS = 3;
/** Further behind than this, as in a tab that was hidden, playback skips ahead. */
const BEHIND_MAX_SECONDS = 1;
const GLIDE_SECONDS_MAX = 1;

export interface MotionOptions {
  /** Seconds by which playback trails the slowest recent update: a little more than the time between moves. */
  delay?: number;
  /** A move longer than this is shown at once. */
  jump?: number;
  /** In a replay, glide from one sample of a transient slice to the next. */
  sampled?: boolean;
}

interface Sample<Point> {
  at: number;
  point: Point;
}

const distance = (from: readonly number[], to: readonly number[]): number =>
  Math.hypot(...to.map((value, axis) => value - (from[axis] ?? value)));

/**
 * Smooth motion from positions that arrive a few times a second, and unevenly. It plays the room's
 * recent past back at an even pace, between the positions that the server sent and never beyond them.
 */
export class Motion<G extends GameTypes, Point extends readonly number[]> {
  #session: Session<G>;
  #select: (state: G["state"]) => Record<string, Point>;
  #delay: number;
  #jump: number;
  #sampled: boolean;
  #tracks = new Map<string, Sample<Point>[]>();
  #lags: { arrived: number; lag: number }[] = [];
  #slowest = 0;
  #recorded: unknown;
  /** On the room's clock: the newest update, and the moment that is being shown. */
  #newest = 0;
  #playhead = 0;
  #playedAt = 0;

  /** `select` gives each mover's point by id. A point is any list of numbers. */
  constructor(
    session: Session<G>,
    select: (state: G["state"]) => Record<string, Point>,
    { delay = 0.15, jump = Number.POSITIVE_INFINITY, sampled = false }: MotionOptions = {},
  ) {
    this.#session = session;
    this.#select = select;
    this.#delay = delay;
    this.#jump = jump;
    this.#sampled = sampled;
  }

  /** Listens to the store until the returned function is called. */
  follow = (): (() => void) => {
    this.#record();
    return this.#session.store.subscribe(() => this.#record());
  };

  /** Where to draw a mover in this frame. */
  read(id: string): Point | undefined {
    this.#play();
    const track = this.#tracks.get(id);
    const [from, to] = track ? this.#trim(track) : [];
    if (!from || !to) return from?.point;
    const share = Math.max(0, (this.#playhead - from.at) / (to.at - from.at));
    const between = from.point.map((value, axis) => value + ((to.point[axis] ?? value) - value) * share);
    return between as readonly number[] as Point;
  }

  /** Where to draw every mover, by id. */
  all(): Record<string, Point> {
    return Object.fromEntries([...this.#tracks.keys()].map((id) => [id, this.read(id) as Point]));
  }

  /** The time on the room's clock that is being shown. */
  get shownAt(): number {
    this.#play();
    return this.#playhead;
  }

  #record(): void {
    const { confirmed, at, status } = this.#session.store.snapshot();
    // The room's clock may stand still while there is no connection, which makes all timing stale.
    if (status !== "online") this.#lags = [];
    if (status !== "online" || confirmed === this.#recorded) return;
    this.#recorded = confirmed;
    if (!this.#session.live) {
      this.#glide(at, this.#select(confirmed));
      return;
    }
    if (!this.#lags.length || at < this.#newest) {
      this.#tracks.clear();
      this.#lags = [];
      this.#playhead = this.#newest = at - this.#delay;
    }
    this.#play();
    this.#noteArrival(at);

    const points = this.#select(confirmed);
    for (const id of this.#tracks.keys()) if (!Object.hasOwn(points, id)) this.#tracks.delete(id);
    for (const [id, point] of Object.entries(points)) this.#extend(id, { at, point });
  }

  /** A replay has a sample about once a second, and its own pace. So its tracks go by this device's clock. */
  #glide(at: number, points: Record<string, Point>): void {
    const shown = this.all();
    const [now, gap] = [monotonic(), at - this.#newest];
    for (const id of this.#tracks.keys()) if (!Object.hasOwn(points, id)) this.#tracks.delete(id);
    for (const [id, point] of Object.entries(points)) {
      const last = this.#tracks.get(id)?.at(-1)?.point;
      if (last && distance(last, point) === 0) continue;
      const glides = this.#sampled && last && gap > 0 && distance(last, point) <= this.#jump;
      const from = glides ? [{ at: now, point: shown[id] as Point }] : [];
      this.#tracks.set(id, [...from, { at: now + Math.min(gap, GLIDE_SECONDS_MAX), point }]);
      this.#newest = at;
    }
  }

  #noteArrival(at: number): void {
    const arrived = monotonic();
    this.#lags = this.#lags.filter((old) => old.arrived > arrived - LAG_MEMORY_SECONDS);
    this.#lags.push({ arrived, lag: arrived - at });
    this.#slowest = Math.max(...this.#lags.map(({ lag }) => lag));
    // Nothing moved in a silence, so there is nothing to play back.
    if (this.#playhead >= this.#newest) this.#playhead = Math.max(this.#playhead, at - this.#delay);
    this.#newest = at;
  }

  #extend(id: string, next: Sample<Point>): void {
    const track = this.#tracks.get(id) ?? [];
    const last = this.#trim(track).at(-1);
    const length = last && distance(last.point, next.point);
    if (length === 0) return;
    if (!last || length === undefined || length > this.#jump) {
      this.#tracks.set(id, [next]);
      return;
    }
    // Someone who was standing sets off from the moment on screen, not from when they stopped.
    last.at = Math.max(last.at, this.#playhead);
    if (next.at > last.at) track.push(next);
    else last.point = next.point;
  }

  /** Plays a little faster or slower to stay just behind the updates, since a sudden shift would show. */
  #play(): void {
    const now = monotonic();
    if (!this.#session.live) {
      this.#playhead = now;
      return;
    }
    const elapsed = now - this.#playedAt;
    this.#playedAt = now;
    const wanted = now - this.#slowest - this.#delay;
    const behind = wanted - (this.#playhead + elapsed);
    const played = this.#playhead + elapsed * Math.min(1.5, Math.max(0.5, 1 + behind));
    const skips = this.#lags.length > 0 && (behind > BEHIND_MAX_SECONDS || elapsed > BEHIND_MAX_SECONDS);
    this.#playhead = Math.min(this.#newest, skips ? Math.max(this.#playhead, wanted) : played);
  }

  #trim(track: Sample<Point>[]): Sample<Point>[] {
    while (track[1] && track[1].at <= this.#playhead) track.shift();
    return track;
  }
}
