import wasm from "@micropython/micropython-webassembly-pyscript/micropython.wasm";
import { type AnyGame, type GameTypes, Motion, RoomClient, type Session } from "../client";
import { monotonic } from "../client/clock";
import type { Ticking } from "../client/schema";
import { readings } from "./gauge";
import { type Fields, Predictor, type Step } from "./predictor";

/** After a longer pause between frames, the steps in it are skipped. */
const CATCH_UP_SECONDS_MAX = 0.25;
const SAME_FRAME_SECONDS = 0.002;
/** Others are drawn so many of the server's updates behind the slowest recent one. */
const DELAY_UPDATES = 1.5;

type Point = readonly number[];

export interface SteeringOptions<G extends GameTypes = AnyGame, Body = Fields, Input = Fields> {
  /** What the player is doing now. It is asked in each frame, and fields left out take their defaults. */
  input?: () => Partial<Input>;
  /** The slice that the predicted step moves. Only a replay needs to be told, since it has no schema. */
  own?: (state: G["state"]) => Body;
  /** Whatever else moves, as a list of numbers by id. */
  others?: (state: G["state"]) => Record<string, Point>;
  /** In place of the Python step. */
  step?: Step<Body, Input>;
  /** A move or a correction longer than this is shown at once. */
  jump?: number;
}

/** Sends one input for each of the server's steps, predicts the player's own body, and smooths the others. */
export class Steering<G extends GameTypes = AnyGame, Body = Fields, Input = Fields> {
  #session: Session<G>;
  #client: RoomClient<G> | null;
  #options: SteeringOptions<G, Body, Input>;
  #tick: Ticking | undefined;
  #others: Motion<G, Point>;
  #unpredicted: Motion<G, Point>;
  #step: Step | null = null;
  #predictor: Predictor | null = null;
  /** The input of the coming step, and whether no step has had it yet. */
  #next: Fields | null = null;
  #unsent = false;
  #numbers = { first: 1, last: 0 };
  #confirmed: unknown;
  /** How much of the coming step has passed. */
  #share = 0;
  #framedAt = 0;
  #backlogs: number[] = [];

  constructor(session: Session<G>, options: SteeringOptions<G, Body, Input>) {
    this.#session = session;
    this.#client = session instanceof RoomClient ? session : null;
    this.#options = options;
    const smoothing = {
      delay: DELAY_UPDATES / (this.#client?.schema.tick?.send_hz ?? 20),
      jump: options.jump,
      sampled: true,
    };
    this.#others = new Motion(session, (state) => options.others?.(state) ?? {}, smoothing);
    // A field at a time, so that one which jumps does not take the others along.
    const own = (state: G["state"]) =>
      Object.fromEntries(this.#floats().map((name) => [name, [Number(this.#body(state)[name])]]));
    this.#unpredicted = new Motion(session, own, smoothing);
  }

  /** False until the step has loaded, if it fails, and whenever this player cannot move. */
  get predicting(): boolean {
    return this.#predictor !== null;
  }

  /** How far the latest update moved the prediction. */
  get error(): number {
    return this.#predictor?.error ?? 0;
  }

  /** Runs until the returned function is called. */
  follow = (): (() => void) => {
    const onFrame = () => {
      frame = requestAnimationFrame(onFrame);
      this.#advance();
    };
    let frame = requestAnimationFrame(onFrame);
    this.#hear();
    const stops = [
      this.#session.store.subscribe(() => this.#hear()),
      this.#others.follow(),
      this.#unpredicted.follow(),
      () => cancelAnimationFrame(frame),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  };

  /** The player's body, as it should be drawn in this frame. */
  own(): Body {
    this.#advance();
    const predicted = this.#guarded(() => this.#predictor?.shown(this.#next, this.#share));
    if (predicted) return predicted as Body;
    const body = { ...this.#body(this.#session.store.snapshot().confirmed) };
    for (const name of this.#floats()) body[name] = this.#unpredicted.read(name)?.[0] ?? Number(body[name]);
    return body as Body;
  }

  /** What `others` selects, as it should be drawn in this frame. */
  others(): Record<string, Point> {
    return this.#others.all();
  }

  #body(state: G["state"]): Fields {
    const slice =
      this.#options.own?.(state) ?? (state as Record<string, unknown>)[this.#tick?.body?.name ?? ""];
    return (slice ?? {}) as Fields;
  }

  #floats(): readonly string[] {
    if (this.#tick?.body) return this.#tick.body.floats;
    const body = this.#body(this.#session.store.snapshot().confirmed);
    return Object.keys(body).filter((name) => typeof body[name] === "number");
  }

  #maySteer(): boolean {
    const { status, confirmed, you } = this.#session.store.snapshot();
    const { members } = confirmed as AnyGame["state"];
    return status === "online" && members.phase === "playing" && members.seats.includes(you);
  }

  #hear(): void {
    const tick = this.#client?.schema.tick;
    if (tick !== this.#tick) this.#adopt(tick);
    if (!tick?.input) return;
    if (!this.#maySteer()) {
      this.#restart();
      return;
    }
    const { confirmed } = this.#session.store.snapshot();
    if (confirmed === this.#confirmed) return;
    this.#confirmed = confirmed;
    const receipt = (confirmed as { playhall_input?: { taken: number; waiting: number } }).playhall_input;
    const { first, last } = this.#numbers;
    // A number from outside this range is another tab's, or an earlier connection's.
    const taken = receipt && receipt.taken >= first && receipt.taken <= last ? receipt.taken : first - 1;
    this.#backlogs = [...this.#backlogs, taken < first ? 0 : (receipt?.waiting ?? 0)].slice(-tick.send_hz);
    this.#guarded(() => this.#predictor?.confirm(this.#body(confirmed), taken));
    readings.emit({ error: this.#predictor && this.error, ahead: last - taken });
  }

  #restart(): void {
    this.#predictor = this.#next = null;
    this.#numbers = { first: 1, last: 0 };
    this.#backlogs = [];
  }

  /** The schema is fetched again with each welcome, so a hot reload or a deploy brings its step along. */
  #adopt(tick: Ticking | undefined): void {
    this.#tick = tick;
    this.#step = (this.#options.step as Step | undefined) ?? null;
    this.#restart();
    const { input, body, python } = tick ?? {};
    if (this.#step || !(tick && input && body && python)) return;
    import("./python")
      .then(({ pythonStep }) =>
        pythonStep({ ...tick, input, body, python }, new URL(wasm, import.meta.url).href),
      )
      .then((step) => {
        if (this.#tick === tick) this.#step = step;
      })
      .catch((error) => console.warn("The predicted step did not load. The game goes on without it.", error));
  }

  #advance(): void {
    const now = monotonic();
    const seconds = now - this.#framedAt;
    if (seconds < SAME_FRAME_SECONDS) return;
    this.#framedAt = now;
    const tick = this.#tick;
    if (!(tick?.input && this.#options.input && this.#maySteer())) return;
    if (this.#numbers.last === 0) {
      const first = 1 + Math.floor(Math.random() * 1e6);
      this.#numbers = { first, last: first - 1 };
    }
    if (this.#step && tick.body && !this.#predictor) {
      const rules = { dt: 1 / tick.hz, floats: tick.body.floats, jump: this.#options.jump ?? Infinity };
      this.#predictor = new Predictor(
        this.#body(this.#session.store.snapshot().confirmed),
        this.#step,
        rules,
      );
    }
    this.#predictor?.ease(seconds);
    const { name, blank } = tick.input;
    const given = Object.entries(this.#options.input()).filter(([, value]) => value !== undefined);
    const current = { ...blank, ...(Object.fromEntries(given) as Fields) };
    // A press that is over before the next step still counts.
    const lapses = Object.entries(this.#next ?? {}).some(
      ([field, on]) => on === true && current[field] !== true,
    );
    let input = lapses && this.#unsent && this.#next ? this.#next : current;
    this.#share += Math.min(seconds * tick.hz, Math.max(2, CATCH_UP_SECONDS_MAX * tick.hz)) * this.#pace();
    this.#unsent = this.#share < 1 || input !== current;
    for (; this.#share >= 1; this.#share--) {
      const number = ++this.#numbers.last;
      const args = Object.fromEntries(
        Object.entries(input).filter(([field, value]) => value !== blank[field]),
      );
      this.#client?.sendInput(name, args, number, this.#others.shownAt);
      this.#guarded(() => this.#predictor?.apply(number, input));
      input = current;
    }
    this.#next = input;
  }

  /** Inputs that wait on the server only add delay. Stepping a little slower for a while uses them up. */
  #pace(): number {
    const spare = this.#backlogs.length ? Math.min(...this.#backlogs) - 1 : 0;
    return 1 - Math.min(0.25, Math.max(0, spare) * 0.05);
  }

  #guarded<Result>(predict: () => Result): Result | undefined {
    try {
      return predict();
    } catch (error) {
      this.#step = this.#predictor = null;
      console.error("The predicted step failed. The game goes on without it.", error);
      return undefined;
    }
  }
}
