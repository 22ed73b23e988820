import { useRef, useState } from "preact/hooks";

import { messageOf } from "../api/client";

export interface Action {
  // Ignored while the last is under way, so that a double click acts once.
  run: (work: () => Promise<unknown>) => void;
  isBusy: boolean;
  error: string | null;
}

// Something that the operator asks of the server.
export function useAction(): Action {
  const [state, setState] = useState({ isBusy: false, error: null as string | null });
  const isRunning = useRef(false);
  const end = (error: string | null) => {
    isRunning.current = false;
    setState({ isBusy: false, error });
  };
  const run = (work: () => Promise<unknown>) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true, error: null });
    work().then(
      () => end(null),
      (error) => end(messageOf(error)),
    );
  };
  return { run, ...state };
}
