/** A list of listeners. One that throws is logged, and stops neither the others nor the connection. */
export class Signal<Value = void> {
  #listeners = new Set<(value: Value) => void>();

  /** Returns the function that stops listening. */
  listen = (listener: (value: Value) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  emit(value: Value): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener(value);
      } catch (error) {
        console.error(error);
      }
    }
  }
}
