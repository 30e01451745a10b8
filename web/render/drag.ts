/** A drag is two presses: one where it starts, and one where it ends. */
import { fits } from "./picks";
import type { Play } from "./play";
import { isPick, type Node } from "./tree";

const SLIP_PIXELS = 6;

/** The element that each control on the page stands for. */
export const nodes = new WeakMap<Element, Node>();

function nodeAt(x: number, y: number, except: Element): Node | undefined {
  const control = document.elementsFromPoint(x, y).find((found) => found !== except && nodes.has(found));
  return control && nodes.get(control);
}

/** `play` gives the latest state, and `dropped` hears how far the piece was carried. */
export function followDrag(
  down: PointerEvent,
  play: () => Play,
  dropped: (piece: HTMLElement, dx: number, dy: number) => void,
): void {
  const control = (down.target as Element).closest<HTMLElement>("[data-drags]");
  const node = control && nodes.get(control);
  if (!control || !node || !down.isPrimary || down.button !== 0) return;
  const piece = control.querySelector<HTMLElement>("[data-slides]") ?? control;
  const listening = new AbortController();
  let dragging = false;
  const offset = (event: PointerEvent) =>
    [event.clientX - down.clientX, event.clientY - down.clientY] as const;

  function move(event: PointerEvent) {
    if (event.pointerId !== down.pointerId || !node) return;
    const [dx, dy] = offset(event);
    if (!dragging && Math.hypot(dx, dy) < SLIP_PIXELS) return;
    if (!dragging && isPick(node.on_click) && !fits(node.on_click, play().picked.at(-1))) play().press(node);
    dragging = true;
    piece.dataset.dragged = "";
    piece.style.translate = `${dx}px ${dy}px`;
  }

  function end(event: PointerEvent) {
    if (event.pointerId !== down.pointerId) return;
    listening.abort();
    if (!dragging || !control) return;
    delete piece.dataset.dragged;
    piece.style.translate = "";
    // The click that follows would drop the pick again.
    const swallow = (click: Event) => click.stopPropagation();
    addEventListener("click", swallow, true);
    setTimeout(() => removeEventListener("click", swallow, true));
    const target = event.type === "pointerup" && nodeAt(event.clientX, event.clientY, control);
    if (!target || !play().standing(target).lit) return;
    dropped(piece, ...offset(event));
    play().press(target);
  }

  addEventListener("pointermove", move, listening);
  addEventListener("pointerup", end, listening);
  addEventListener("pointercancel", end, listening);
}
