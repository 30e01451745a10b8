declare module "@micropython/micropython-webassembly-pyscript" {
  export interface MicroPython {
    runPython(source: string): void;
    globals: { get(name: string): (...values: unknown[]) => unknown };
  }
  export function loadMicroPython(options: { url?: string }): Promise<MicroPython>;
}

declare module "*.wasm" {
  const address: string;
  export default address;
}
