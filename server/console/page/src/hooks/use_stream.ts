import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

import { keepStream, type Message } from "../api/stream";
import { useLatest } from "./use_latest";
import { useListener } from "./use_listener";

export const IsOnline = createContext(false);

// A stream costs the server work, so it is open only while its view can be seen.
export function useStream(name: string, onMessage: (message: Message) => void, isWanted = true) {
  const [isHidden, setHidden] = useState(document.hidden);
  useListener(document, "visibilitychange", () => setHidden(document.hidden));
  const isOpen = useContext(IsOnline) && isWanted && !isHidden;
  const latest = useLatest(onMessage);
  useEffect(() => (isOpen ? keepStream(name, (message) => latest.current(message)) : undefined), [name, isOpen]);
}
