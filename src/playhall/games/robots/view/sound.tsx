/** A chime when the countdown starts, and the switch for it. */
import { chime, SoundSwitch as Switch } from "playhall";
import { useAction } from "./state";

export function SoundSwitch() {
  useAction("CountdownStarted", () => chime([523, 659, 784, 1047]));
  return <Switch />;
}
