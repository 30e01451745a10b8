import { dereference, type Schema, validate } from "@cfworker/json-schema";

export type { Schema };

/** What `GET v1/games/{game}/schema` answers. */
export interface GameSchema {
  name: string;
  $defs: Record<string, Schema>;
  commands: Record<string, Schema>;
  actions: Record<string, Schema>;
  state: Record<string, Schema>;
  transient: string[];
  tick?: Ticking;
}

/** A game's fixed step, its input, and the slice and the step that are predicted. */
export interface Ticking {
  hz: number;
  send_hz: number;
  input?: FlatType;
  body?: FlatType;
  python?: { source: string; function: string };
}

export interface FlatType {
  name: string;
  blank: Record<string, number | string | boolean>;
  floats: string[];
}

/** Rules that JavaScript reads more strictly than Python, or cannot read: there, `\w` does not match "é". */
const SERVER_ONLY = new Set(["pattern", "format", "multipleOf", "uniqueItems"]);

/** The schema without what only the server can judge, so the browser refuses nothing that it would accept. */
export function loosened(schema: GameSchema): GameSchema {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => {
      if (value?.format === "decimal") return { type: ["string", "number"] };
      // A field that happens to have such a name holds an object.
      return SERVER_ONLY.has(key) && typeof value !== "object" ? undefined : value;
    }),
  );
}

/** Checks values against a family of named schemas that share definitions. */
export class Checker {
  #schemas: Map<string, Schema>;
  #lookup: Record<string, Schema | boolean>;

  constructor(definitions: Record<string, Schema>, schemas: Record<string, Schema>) {
    this.#schemas = new Map(Object.entries(schemas));
    this.#lookup = dereference({ $defs: definitions, anyOf: Object.values(schemas) });
  }

  knows(name: string): boolean {
    return this.#schemas.has(name);
  }

  /** What is wrong with the value, naming the field, or null. */
  fault(name: string, value: unknown): string | null {
    const schema = this.#schemas.get(name);
    if (!schema) return `${name} is not declared. These are: ${[...this.#schemas.keys()].join(", ")}.`;
    const { errors } = validate(value, schema, "2020-12", this.#lookup, true);
    if (errors.length === 0) return null;
    // Errors run from the whole value inwards; the first that is not about a wrapper is the cause.
    const cause = errors.find((error) => !WRAPPERS.has(error.keyword));
    const field = cause?.instanceLocation.split("/").slice(1).join(".");
    const reason = cause?.keyword === "false" ? "There is no such field." : cause?.error;
    return `${field ? `${name}.${field}` : name}: ${reason ?? "It does not match its type."}`;
  }
}

const WRAPPERS = new Set(["$ref", "properties", "additionalProperties", "items", "prefixItems", "anyOf"]);
