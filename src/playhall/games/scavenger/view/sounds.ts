import { chime, useYou } from "playhall";
import { holds, useAction, useSession } from "./room";

const SCALE_HERTZ = [523, 659, 784, 1047, 1319, 1568];

/** A tune for each thing that happens to this player. More points climb higher. */
export function useSounds(): void {
  const { store } = useSession();
  const you = useYou();
  useAction("PickedUp", (own) => {
    if (own) chime(holds(store.snapshot().state.wishes.items, own.item) ? [784, 1175] : [392]);
  });
  useAction("Dropped", (own) => own && chime([330, 247]));
  useAction("Earned", (earned) => {
    if (earned?.player === you) chime(SCALE_HERTZ.slice(0, 3 + Math.floor(earned.points / 2)));
  });
  useAction("RoundBegan", () => chime([392, 523, 523]));
  useAction("RoundEnded", () => chime([784, 659, 523]));
}
