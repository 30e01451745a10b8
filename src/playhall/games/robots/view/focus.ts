import { type RefCallback, useCallback, useRef } from "react";

const REVIEW_BUTTON = ".rr-last button";

/** A ref for the desks of a round and a replay. When one replaces the other, it inherits the focus. */
export function useFocusHandover(): RefCallback<HTMLDivElement> {
  const held = useRef(false);
  const leftFromReview = useRef(false);
  return useCallback((desk: HTMLDivElement) => {
    const find = (selector: string) => desk.querySelector<HTMLElement>(selector);
    // The card and not a button in it, which a key that was meant for the other desk would press.
    const heir = (leftFromReview.current && find(REVIEW_BUTTON)) || find(".rr-card");
    if (held.current) takeIdleFocus(heir);
    return () => {
      const review = find(REVIEW_BUTTON);
      held.current = desk.contains(document.activeElement);
      if (review) leftFromReview.current = review === document.activeElement;
    };
  }, []);
}

/** Focuses the element, unless the player is busy elsewhere on the page. */
export function takeIdleFocus(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus({ preventScroll: true });
}

/** On a phone the board may be scrolled away. Someone who is typing is left in peace. */
export function reveal(bar: HTMLElement | null): void {
  if (!(document.activeElement instanceof HTMLInputElement)) bar?.scrollIntoView({ block: "nearest" });
}
