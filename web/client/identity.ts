/** A longer token is cut, so that the server refuses it as it does any other bad one. */
const TOKEN_LENGTH_MAX = 8192;

export interface Profile {
  name?: string;
  color?: string;
}

/** Who this browser plays as: a token, and the name and colour that the visitor chose. */
export class Identity {
  #key: string;
  /** Stands in for localStorage where that is blocked or full. */
  #unsaved = new Map<string, string | null>();
  #onUnsaved?: () => void;

  /** Identities with different keys are different players, also in one page. */
  constructor(key = "playhall", onUnsaved?: () => void) {
    this.#key = key;
    this.#onUnsaved = onUnsaved;
  }

  /** What would be lost with this page. `onUnsaved` is called when it changes. */
  get unsaved(): Profile & { token?: string } {
    return Object.fromEntries([...this.#unsaved].filter(([, value]) => value !== null));
  }

  get token(): string | null {
    return this.#read("token")?.slice(0, TOKEN_LENGTH_MAX) ?? null;
  }

  set token(token: string | null) {
    this.#write("token", token);
  }

  get profile(): Profile {
    // Whatever was left in storage must not keep the visitor out.
    return {
      name: this.#read("name")?.slice(0, 100),
      color: this.#read("color")?.match(/^#[\da-f]{6}$/i)?.[0],
    };
  }

  set profile({ name, color }: Profile) {
    this.#write("name", name || null);
    this.#write("color", color || null);
  }

  /**
   * Runs `introduce`, which presents the token and stores the one that it is given. While there is none,
   * tabs take turns, so the second finds the first one's token and does not become another guest.
   */
  async alone<Result>(introduce: () => Promise<Result>): Promise<Result> {
    const locks = globalThis.navigator?.locks;
    if (this.token || !locks) return introduce();
    let granted = false;
    try {
      return await locks.request(this.#key, () => {
        granted = true;
        return introduce();
      });
    } catch (error) {
      if (granted) throw error;
      return introduce(); // Browsers that block storage refuse locks too.
    }
  }

  #read(field: string): string | null {
    if (this.#unsaved.has(field)) return this.#unsaved.get(field) ?? null;
    try {
      return localStorage.getItem(`${this.#key}:${field}`);
    } catch {
      return null;
    }
  }

  #write(field: string, value: string | null): void {
    try {
      if (value === null) localStorage.removeItem(`${this.#key}:${field}`);
      else localStorage.setItem(`${this.#key}:${field}`, value);
      if (!this.#unsaved.delete(field)) return;
    } catch {
      this.#unsaved.set(field, value);
    }
    this.#onUnsaved?.();
  }
}
