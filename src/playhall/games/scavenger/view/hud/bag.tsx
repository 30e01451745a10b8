import { Badge, Button, classes, Panel, t, useDispatch, useKeys, useSlice } from "playhall";
import { useRef } from "react";
import { Portrait } from "../art/portrait";
import type { Legs } from "../legs";
import { holds, inventory, type LocalAction, useSelect } from "../room";
import { itemName } from "../words";

/** The bag's button, and the inventory list that it or E opens. */
export function Bag({ legs }: { legs: Legs }) {
  const { open } = useSlice(inventory);
  const dispatch = useDispatch<LocalAction>();
  const items = useSelect((state) => state.bag.items);
  const wishes = useSelect((state) => state.wishes.items);
  const size = useSelect((state) => state.island.bag_size);
  const toggle = useRef<HTMLButtonElement>(null);
  const slots = Array.from({ length: size }, (_, index) => ({ key: String(index + 1), item: items[index] }));

  useKeys({
    e: (event) => event.repeat || dispatch({ name: "BagToggled" }),
    escape: open ? () => dispatch({ name: "BagClosed" }) : undefined,
    ...Object.fromEntries(
      slots.map(({ key, item }) => [
        key,
        (event: KeyboardEvent) => event.repeat || (item && legs.drop(item)),
      ]),
    ),
  });

  return (
    <div className="scav-bag">
      <Button
        ref={toggle}
        aria-expanded={open}
        aria-keyshortcuts="E"
        onClick={() => dispatch({ name: "BagToggled" })}
      >
        <span>
          {t("Bag")} <kbd className="scav-by-keys">E</kbd>
          <span className="ph-hidden">{t("holding {held} of {size}", { held: items.length, size })}</span>
        </span>
        {slots.map(({ key, item }) => (
          <span key={key} className={classes("scav-slot", item && holds(wishes, item) && "scav-found")}>
            {item && <Portrait key={item.id} item={item} />}
          </span>
        ))}
      </Button>
      {open && (
        <Panel title={t("Inventory")}>
          {items.length === 0 && <p className="ph-muted">{t("Step on something to pick it up.")}</p>}
          {slots.map(
            ({ key, item }) =>
              item && (
                <Button
                  key={item.id}
                  once
                  kind="quiet"
                  aria-keyshortcuts={key}
                  onClick={() => {
                    toggle.current?.focus(); // This button is about to go.
                    legs.drop(item);
                  }}
                >
                  <Portrait item={item} />
                  <b>
                    {itemName(item)} {holds(wishes, item) && <Badge tone="good">{t("wish")}</Badge>}
                  </b>
                  <small className="ph-muted">
                    {t("Drop")} <kbd className="scav-by-keys">{key}</kbd>
                  </small>
                </Button>
              ),
          )}
        </Panel>
      )}
    </div>
  );
}
