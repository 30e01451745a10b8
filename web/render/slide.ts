/** Makes pieces and cards glide: one that appears comes from the nearest of its kind that has just gone. */

const SLIDE = { duration: 260, easing: "cubic-bezier(0.3, 0.1, 0.2, 1)" };

interface Spot {
  x: number;
  y: number;
  width: number;
}

/** By the layout alone, whatever is being animated or scrolled. */
function spotOf(element: HTMLElement, root: HTMLElement): Spot {
  const spot = { x: 0, y: 0, width: element.offsetWidth };
  for (let at: Element | null = element; at instanceof HTMLElement && at !== root; at = at.offsetParent) {
    spot.x += at.offsetLeft + (at === element ? 0 : at.clientLeft);
    spot.y += at.offsetTop + (at === element ? 0 : at.clientTop);
  }
  return spot;
}

export class Slider {
  #spots = new Map<HTMLElement, Spot>();

  measure(root: HTMLElement): void {
    const all = [...root.querySelectorAll<HTMLElement>("[data-slides]")];
    this.#spots = new Map(all.map((element) => [element, spotOf(element, root)]));
  }

  /** A dragged piece goes on from where it was let go. */
  carried = (element: HTMLElement, dx: number, dy: number): void => {
    const spot = this.#spots.get(element);
    if (spot) this.#spots.set(element, { ...spot, x: spot.x + dx, y: spot.y + dy });
  };

  /** Call it after each change to the page. */
  slide(root: HTMLElement): void {
    const before = this.#spots;
    this.measure(root);
    if (before.size === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const gone = new Map([...before].filter(([element]) => !this.#spots.has(element)));
    const come = new Map([...this.#spots].filter(([element]) => !before.has(element)));
    // Exact likes first. Then a piece may have been crowned, or a card turned over.
    for (const likeness of ["slides", "kin"]) {
      for (const [element, to] of come) {
        const distance = (from: Spot) => Math.hypot(from.x - to.x, from.y - to.y);
        const [nearest] = [...gone]
          .filter(([other]) => other.dataset[likeness] === element.dataset[likeness])
          .sort(([, a], [, b]) => distance(a) - distance(b));
        if (!nearest) continue;
        const [other, from] = nearest;
        gone.delete(other);
        come.delete(element);
        const transform = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
        element.animate({ transform: [transform, "none"], zIndex: [3, 3] }, SLIDE);
      }
    }
    for (const element of come.keys()) element.animate({ opacity: [0, 1], scale: [0.7, 1] }, SLIDE);
    for (const [element, spot] of gone) if (element.matches(".ph-ui-piece")) fadeOut(element, spot, root);
  }
}

function fadeOut(piece: HTMLElement, { x, y, width }: Spot, root: HTMLElement): void {
  const ghost = piece.cloneNode(true) as HTMLElement;
  delete ghost.dataset.slides;
  ghost.inert = true;
  Object.assign(ghost.style, { position: "absolute", left: `${x}px`, top: `${y}px`, width: `${width}px` });
  root.append(ghost);
  const fading = ghost.animate({ opacity: [1, 1, 0], scale: [1, 1, 0.5] }, 2 * SLIDE.duration);
  fading.onfinish = fading.oncancel = () => ghost.remove();
}
