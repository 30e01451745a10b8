import { Button } from "playhall";
import { useEffect, useState, useSyncExternalStore } from "react";
import { currentRoom, watchRoom } from "../shell/current";
import { type Reading, readings } from "../ticks/gauge";
import { type Conditions, conditions, setConditions, stall } from "./network";

const BARS = 40;
const BAR_MS = 250;

/** The worst reading in each of the last quarters of a second. */
function useReadings(): Reading[] {
  const [past, setPast] = useState<Reading[]>([]);
  useEffect(() => {
    let worst: Reading | null = null;
    const stop = readings.listen((reading) => {
      if ((reading.error ?? 0) >= (worst?.error ?? 0)) worst = reading;
    });
    const timer = setInterval(() => {
      const latest = worst;
      if (latest) setPast((earlier) => [...earlier, latest].slice(-BARS));
      worst = null;
    }, BAR_MS);
    return () => {
      stop();
      clearInterval(timer);
    };
  }, []);
  return past;
}

function Slider({ label, name, max }: { label: string; name: keyof Conditions; max: number }) {
  const [value, setValue] = useState(conditions[name]);
  function change(ms: number) {
    setValue(ms);
    setConditions({ [name]: ms });
  }
  return (
    <label>
      {label}: {value} ms
      <input
        type="range"
        max={max}
        step={10}
        value={value}
        onChange={(event) => change(+event.target.value)}
      />
    </label>
  );
}

/** For a game with a fixed step: the network's controls, and how wrong the prediction is. */
export function Gauges() {
  const { client } = useSyncExternalStore(watchRoom, currentRoom);
  const ticks = useSyncExternalStore(client?.store.subscribe ?? watchRoom, () =>
    Boolean(client?.schema.tick),
  );
  return ticks ? <Panel /> : null;
}

function Panel() {
  const past = useReadings();
  const { error = null, ahead = 0 } = past.at(-1) ?? {};
  const peak = Math.max(0, ...past.map((reading) => reading.error ?? 0));
  const bars = past.map((reading, at) => `M${at + 0.5} 10v${(-10 * (reading.error ?? 0)) / (peak || 1)}`);
  return (
    <aside className="ph-dev-gauges ph-panel" aria-label="Network and prediction">
      <details>
        <summary>Network · {error === null ? "no prediction" : `error ${error.toFixed(2)}`}</summary>
        <Slider label="Delay each way" name="delayMs" max={500} />
        <Slider label="Jitter" name="jitterMs" max={200} />
        <Button small onClick={() => stall(1000)}>
          Stall for a second
        </Button>
        <svg viewBox={`0 0 ${BARS} 10`} role="img" aria-label="The error over the last ten seconds">
          <path d={bars.join("")} />
        </svg>
        <p>
          Worst error {peak.toFixed(2)}. {ahead} inputs ahead.
        </p>
      </details>
    </aside>
  );
}
