import { useRef } from "preact/hooks";

// Lets a long-lived listener call the newest render's function.
export function useLatest<T>(value: T) {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}
