const SAMPLES_KEPT = 8;

/** Seconds that no change to the system clock disturbs. */
export const monotonic = (): number => performance.now() / 1000;

/**
 * The room's clock. A pong was stamped between its ping and its arrival, which bounds the offset from both
 * sides; the estimate is the middle of what all recent pongs allow.
 */
export class RoomClock {
  #samples: { least: number; most: number }[] = [];
  #offset = 0;
  #passed = 0;

  now = (): number => monotonic() + this.#offset;

  /** A first guess, from a welcome. The room's clock may have stood still since the last connection. */
  reset(at: number): void {
    this.#samples = [];
    this.#passed = at;
    this.#offset = at - monotonic();
  }

  /** An update was stamped before it arrived, so a new 20 s timer never shows 21. */
  passed(at: number): void {
    this.#passed = at;
    this.#offset = Math.max(this.#offset, at - monotonic());
  }

  sample(at: number, pingedAt: number): void {
    const least = at - monotonic();
    const most = at - pingedAt;
    // Older samples that disagree were taken before this device slept or drifted.
    const agreeing = this.#samples.filter((old) => old.least <= most && old.most >= least);
    this.#samples = [...agreeing, { least, most }].slice(-SAMPLES_KEPT);
    const lower = Math.max(...this.#samples.map((sample) => sample.least));
    const upper = Math.min(...this.#samples.map((sample) => sample.most));
    // A pong that was slow on its way back must not turn the clock to before what the player has seen.
    this.#offset = Math.max((lower + upper) / 2, this.#passed - monotonic());
  }
}
