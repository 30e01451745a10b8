import { classes, Icon, Panel, t, useKeys, usePage } from "playhall";
import { useEffect, useEffectEvent } from "react";
import { Portrait } from "../art/portrait";
import type { Legs } from "../legs";
import { CHEST, holds, type Spot, type State, useSelect, useSession } from "../room";
import { itemName } from "../words";
import { describeWay, Way } from "./way";

export function WishList({ legs }: { legs: Legs }) {
  const { store } = useSession();
  const { announce } = usePage();
  const wishes = useSelect((state) => state.wishes.items);
  const carried = useSelect((state) => state.bag.items);
  const lying = useSelect((state) => state.ground.items);
  const round = useSelect((state) => state.round.number);

  const directions = () => describeGoals(store.snapshot().state, legs.spot() ?? CHEST);
  const announceRound = useEffectEvent((number: number) =>
    announce(
      t("Round {number}. Your wish list: {wishes} Press G to hear it again.", {
        number,
        wishes: directions(),
      }),
    ),
  );
  useKeys({ g: () => announce(directions()) });
  useEffect(() => announceRound(round), [round]);

  return (
    <Panel title={t("Your secret wish list")} className="scav-wishes">
      <ul>
        {wishes.map((item) => {
          const spot = lying[item.id]?.spot;
          const held = holds(carried, item);
          return (
            <li key={item.id} className={classes(held && "scav-found", !held && !spot && "scav-taken")}>
              <Portrait item={item} />
              <b>{itemName(item)}</b>
              {spot && <Way legs={legs} to={spot} />}
              {!spot && (
                <span className="scav-way">
                  {held && <Icon name="check" />}
                  {held ? t("In bag") : t("Taken")}
                </span>
              )}
            </li>
          );
        })}
      </ul>
      {wishes.length === 0 && <p className="ph-muted">{t("Wishes come when something is dropped.")}</p>}
    </Panel>
  );
}

function describeGoals({ wishes, bag, ground }: State, from: Spot): string {
  const goals = wishes.items.map((item) => {
    const spot = ground.items[item.id]?.spot;
    const elsewhere = holds(bag.items, item) ? t("in your bag") : t("taken by someone");
    return `${itemName(item)}, ${spot ? describeWay(from, spot) : elsewhere}.`;
  });
  return [...goals, `${t("Chest")}, ${describeWay(from, CHEST)}.`].join(" ");
}
