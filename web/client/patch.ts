type Key = string | number;
type Path = readonly Key[];
type Container = Record<Key, unknown>;

export type Operation =
  | readonly [path: Path]
  | readonly [path: Path, value: unknown]
  | readonly [path: Path, index: number, count: number, items: readonly unknown[]];
export type Patch = readonly Operation[];

/** Returns the patched state. Whatever the patch does not touch keeps its identity; nothing is mutated. */
export function applyPatch<State>(state: State, patch: Patch): State {
  const root: Container = { state };
  const copies = new Set<unknown>();

  // Each container is copied once per patch, however many operations fall inside it.
  function writable(parent: Container, key: Key): Container {
    const child = Object.hasOwn(parent, key) ? parent[key] : undefined;
    if (typeof child !== "object" || child === null) {
      throw new Error(`The patch goes through "${key}", which the state does not have.`);
    }
    if (copies.has(child)) return child as Container;
    const copy = Array.isArray(child) ? [...child] : { ...child };
    copies.add(copy);
    set(parent, key, copy);
    return copy as Container;
  }

  for (const operation of patch) {
    let parent = root;
    let key: Key = "state";
    for (const next of operation[0]) {
      parent = writable(parent, key);
      key = next;
    }
    if (operation.length === 1) delete parent[key];
    else if (operation.length === 2) set(parent, key, operation[1]);
    else {
      const [, index, count, items] = operation;
      const list = parent[key];
      if (!Array.isArray(list)) throw new Error(`The patch splices "${key}", which is not a list.`);
      set(parent, key, list.slice(0, index).concat(items, list.slice(index + count)));
    }
  }
  return root.state as State;
}

function set(parent: Container, key: Key, value: unknown): void {
  // Assigning to "__proto__" would change the prototype, and a player can choose that word as a key.
  if (key !== "__proto__") parent[key] = value;
  else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
}
