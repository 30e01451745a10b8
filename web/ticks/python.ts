/** An author's Python step as a JavaScript one. Only a game that has such a step loads this. */
import { loadMicroPython, type MicroPython } from "@micropython/micropython-webassembly-pyscript";
import type { FlatType, Ticking } from "../client/schema";
import type { Fields, Step } from "./predictor";

// Values cross as arguments, since JSON would round floats. Whole numbers cross as text: the bridge has 32 bits.
const BRIDGE = `
class Fields:
    pass

def layout(text):
    return [(part[1:], {"f": float, "i": int}.get(part[0])) for part in text.split()]

def fill(fields, values):
    made = Fields()
    for (name, kind), value in zip(fields, values):
        setattr(made, name, kind(value) if kind else value)
    return made

def load(source, function, body_fields, input_fields, answer):
    module = {"__name__": "step"}
    exec(source, module)
    step, body_fields, input_fields = module[function], layout(body_fields), layout(input_fields)

    def run(dt, *values):
        body = fill(body_fields, values)
        step(body, fill(input_fields, values[len(body_fields):]), float(dt))
        answer(*[str(getattr(body, name)) if kind is int else getattr(body, name) for name, kind in body_fields])

    return run
`;

let interpreter: Promise<MicroPython> | undefined;

async function start(url?: string): Promise<MicroPython> {
  const python = await loadMicroPython({ url });
  python.runPython(BRIDGE);
  return python;
}

function fieldsOf({ blank, floats }: FlatType) {
  return Object.entries(blank).map(([name, value]) => ({
    name,
    kind: floats.includes(name) ? "f" : typeof value === "number" ? "i" : "-",
  }));
}

export async function pythonStep(tick: Required<Ticking>, wasmUrl?: string): Promise<Step> {
  interpreter ??= start(wasmUrl);
  const python = await interpreter.catch((error) => {
    interpreter = undefined;
    throw error;
  });
  const [bodyFields, inputFields] = [fieldsOf(tick.body), fieldsOf(tick.input)];
  type Layout = typeof bodyFields;
  const layout = (fields: Layout) => fields.map(({ name, kind }) => kind + name).join(" ");
  const values = (fields: Layout, from: Fields) =>
    fields.map(({ name, kind }) => (kind === "i" ? String(from[name]) : from[name]));
  let answer: Fields[string][] = [];
  const run = python.globals.get("load")(
    tick.python.source,
    tick.python.function,
    layout(bodyFields),
    layout(inputFields),
    (...given: typeof answer) => {
      answer = given;
    },
  ) as (...values: unknown[]) => void;
  return (body, input, dt) => {
    run(dt, ...values(bodyFields, body), ...values(inputFields, input));
    for (const [index, { name, kind }] of bodyFields.entries())
      body[name] = kind === "i" ? Number(answer[index]) : (answer[index] as Fields[string]);
  };
}
