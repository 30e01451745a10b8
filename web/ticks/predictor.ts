/** One player's body, some inputs ahead of the server. */

export type Fields = Record<string, number | string | boolean>;
/** Changes the body in place. */
export type Step<Body = Fields, Input = Fields> = (body: Body, input: Input, dt: number) => void;

/** In this time a correction that is still on screen shrinks to a third. */
const EASING_SECONDS = 0.1;
const PENDING_SECONDS_MAX = 2;

interface Pending {
  number: number;
  input: Fields;
  after: Fields;
}

export class Predictor {
  /** How far the last update moved the prediction, over the float fields. */
  error = 0;
  #pending: Pending[] = [];
  #confirmed: Fields;
  /** What is drawn, less what is predicted. */
  #offset: Record<string, number> = {};

  constructor(
    body: Fields,
    public step: Step,
    readonly rules: { dt: number; floats: readonly string[]; jump: number },
  ) {
    this.#confirmed = body;
  }

  get #head(): Fields {
    return this.#pending.at(-1)?.after ?? this.#confirmed;
  }

  apply(number: number, input: Fields): void {
    // With no answer for so long, the figure stops, rather than walk on to where it will never be.
    if (this.#pending.length * this.rules.dt >= PENDING_SECONDS_MAX) return;
    this.#pending.push({ number, input, after: this.#stepped(this.#head, input) });
  }

  /** Takes the server's body, which holds all inputs up to `taken`, and replays the later ones on it. */
  confirm(body: Fields, taken: number): void {
    const before = this.#head;
    const done = this.#pending.splice(0, this.#pending.findLastIndex(({ number }) => number <= taken) + 1);
    const expected = done.at(-1)?.after ?? this.#confirmed;
    this.#confirmed = body;
    this.error = 0;
    if (Object.keys(body).every((name) => body[name] === expected[name])) return;
    let head = body;
    for (const pending of this.#pending) head = pending.after = this.#stepped(head, pending.input);
    const moves = this.rules.floats.map((name) => [name, Number(before[name]) - Number(head[name])] as const);
    this.error = Math.hypot(...moves.map(([, move]) => move));
    const offsets = moves.map(([name, move]) => [name, move + (this.#offset[name] ?? 0)]);
    this.#offset = this.error > this.rules.jump ? {} : Object.fromEntries(offsets);
  }

  ease(seconds: number): void {
    const kept = Math.exp(-seconds / EASING_SECONDS);
    for (const [name, offset] of Object.entries(this.#offset))
      this.#offset[name] = Math.abs(offset) < 1e-4 ? 0 : offset * kept;
  }

  /** The body to draw, `share` of the way through a step that would take this input. */
  shown(input: Fields | null, share: number): Fields {
    const body = { ...this.#head };
    const next = input ? this.#stepped(body, input) : body;
    for (const name of this.rules.floats) {
      const move = Number(next[name]) - Number(body[name]);
      const ahead = Math.abs(move) > this.rules.jump ? 0 : move * share;
      body[name] = Number(body[name]) + ahead + (this.#offset[name] ?? 0);
    }
    return body;
  }

  #stepped(body: Fields, input: Fields): Fields {
    const next = { ...body };
    this.step(next, input, this.rules.dt);
    return next;
  }
}
