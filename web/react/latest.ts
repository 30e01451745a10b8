import { useCallback, useInsertionEffect, useRef } from "react";

/**
 * One lasting function, which calls the listener of the render that is on the screen.
 * React 19.2's `useEffectEvent` keeps the first listener for good inside `memo` and `forwardRef`.
 */
export function useLatest<Args extends unknown[], Result>(
  listener: (...args: Args) => Result,
): (...args: Args) => Result {
  const latest = useRef(listener);
  useInsertionEffect(() => {
    latest.current = listener;
  });
  return useCallback((...args) => latest.current(...args), []);
}
