import { useLayoutEffect } from "preact/hooks";

import { useLatest } from "./use_latest";

export function useListener<E extends Event>(target: EventTarget, type: string, listener: (event: E) => void) {
  const latest = useLatest(listener);
  useLayoutEffect(() => {
    const call = (event: Event) => latest.current(event as E);
    target.addEventListener(type, call);
    return () => target.removeEventListener(type, call);
  }, [target, type]);
}
