import { Dialog } from "playhall";
import { useSelect } from "../room";

export function Help({ onClose }: { onClose(): void }) {
  const { bag_size, points } = useSelect((state) => state.island);
  return (
    <Dialog title="How to play" onClose={onClose}>
      <div className="ph-stack scav-help">
        <ol>
          <li>Find the things on your wish list. They have a gold ring that only you see.</li>
          <li>
            Carry them to the chest. One is worth {points[0]} point, a pair {points[1]} points, and a full bag{" "}
            {points[2]} points.
          </li>
          <li>
            You pick up whatever you step on, and your bag holds {bag_size}. Drop junk, or keep what a rival
            seems to want.
          </li>
        </ol>
        <p className="scav-by-touch">Drag anywhere to walk. Tap the bag, then a thing in it, to drop that.</p>
        <dl className="scav-by-keys">
          <dt>
            <kbd>W</kbd> <kbd>A</kbd> <kbd>S</kbd> <kbd>D</kbd>
          </dt>
          <dd>Walk; so do the arrows, or a drag</dd>
          <dt>
            <kbd>E</kbd>
          </dt>
          <dd>Open the bag</dd>
          <dt>
            <kbd>1</kbd> <kbd>2</kbd> <kbd>3</kbd>
          </dt>
          <dd>Drop a thing</dd>
          <dt>
            <kbd>G</kbd>
          </dt>
          <dd>Have a screen reader give directions</dd>
        </dl>
        <p className="scav-by-keys ph-muted">On another layout, use the keys in the same places.</p>
      </div>
    </Dialog>
  );
}
