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
