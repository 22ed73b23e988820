import { useEffect, useRef, useState } from "preact/hooks";

import { useListener } from "../hooks/use_listener";

// Keeps the screen on while that is wanted, and tells whether the browser has refused.
export function useWakeLock(isWanted: boolean) {
  const held = useRef<Promise<WakeLockSentinel | undefined>>();
  const [isRefused, setRefused] = useState(false);
  const release = () => void held.current?.then((lock) => lock?.release());
  const renew = () => {
    release();
    if (!isWanted || document.hidden) return;
    held.current = Promise.resolve(navigator.wakeLock?.request("screen")).catch(() => undefined);
    void held.current.then((lock) => setRefused(!lock));
  };
  useEffect(() => {
    renew();
    return release;
  }, [isWanted]);
  // A hidden page loses it, and Safari may want a touch first.
  useListener(document, "visibilitychange", renew);
  useListener(document, "click", () => isRefused && renew());
  return isWanted && isRefused;
}
