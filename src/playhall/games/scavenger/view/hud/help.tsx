import { Dialog, t } from "playhall";
import { useSelect } from "../room";
import { pointCount } from "../words";

export function Help({ onClose }: { onClose(): void }) {
  const { bag_size, points } = useSelect((state) => state.island);
  const [one = "", two = "", three = ""] = points.map(pointCount);
  return (
    <Dialog title={t("How to play")} onClose={onClose}>
      <div className="ph-stack scav-help">
        <ol>
          <li>{t("Find the things on your wish list. They have a gold ring that only you see.")}</li>
          <li>
            {t("Carry them to the chest. One is worth {one}, a pair {two}, and a full bag {three}.", {
              one,
              two,
              three,
            })}
          </li>
          <li>
            {t(
              "You pick up whatever you step on, and your bag holds {size}. Drop junk, or keep what a rival seems to want.",
              { size: bag_size },
            )}
          </li>
        </ol>
        <p className="scav-by-touch">
          {t("Drag anywhere to walk. Tap the bag, then a thing in it, to drop that.")}
        </p>
        <dl className="scav-by-keys">
          <dt>
            <kbd>W</kbd> <kbd>A</kbd> <kbd>S</kbd> <kbd>D</kbd>
          </dt>
          <dd>{t("Walk; so do the arrows, or a drag")}</dd>
          <dt>
            <kbd>E</kbd>
          </dt>
          <dd>{t("Open the bag")}</dd>
          <dt>
            <kbd>1</kbd> <kbd>2</kbd> <kbd>3</kbd>
          </dt>
          <dd>{t("Drop a thing")}</dd>
          <dt>
            <kbd>G</kbd>
          </dt>
          <dd>{t("Have a screen reader give directions")}</dd>
        </dl>
        <p className="scav-by-keys ph-muted">{t("On another layout, use the keys in the same places.")}</p>
      </div>
    </Dialog>
  );
}
