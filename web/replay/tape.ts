import { type AnyGame, type Session, stillSession, type Update } from "playhall/client";

const PAUSE_SECONDS_MAX = 1.5;

/** What `/v1/replays/` answers. */
export interface Recording {
  you: string;
  at: number;
  state: AnyGame["state"];
  took_part: boolean;
  updates: Update[];
  cut: boolean;
  /** To share. It names no room, and shows no chat. */
  link: string;
}

/** Feeds a recording to a store, as a socket would. Position N is after N updates. */
export class Tape {
  position = 0;
  session: Session;
  #start: () => Session;

  constructor(
    game: string,
    room: string,
    readonly recording: Recording,
  ) {
    this.#start = () => stillSession({ game, room, ...recording });
    this.session = this.#start();
  }

  get length(): number {
    return this.recording.updates.length;
  }

  seek(wanted: number): void {
    const position = Math.max(0, Math.min(wanted, this.length));
    // A jump gets a store that no view listens to yet, so the sounds on the way are not played.
    if (position !== this.position && position !== this.position + 1) {
      this.session = this.#start();
      this.position = 0;
    }
    for (const update of this.recording.updates.slice(this.position, position))
      this.session.store.update(update);
    this.position = position;
  }

  secondsAt(position: number): number {
    return (this.recording.updates[position - 1]?.at ?? this.recording.at) - this.recording.at;
  }

  /** How long to wait before the next update. Nobody wants to rewatch the thinking. */
  pauseSeconds(): number {
    return Math.min(this.secondsAt(this.position + 1) - this.secondsAt(this.position), PAUSE_SECONDS_MAX);
  }
}
