// Follows the server's status, through restarts and lost networks.
import { useEffect, useState } from "preact/hooks";

import { ApiError, request, tokenEvents } from "../api/client";
import type { Status } from "../api/status";
import { backOffMs, openStream } from "../api/stream";
import { useListener } from "../hooks/use_listener";

export interface Connection {
  state: "connecting" | "online" | "offline" | "locked";
  // The last one known.
  status?: Status;
  // Why a server that answers does not give it.
  refusal?: string;
}

// A network that goes closes no socket, so only silence shows it.
const SILENCE_MS = 8000;

function follow(report: (news: Connection) => void) {
  let failures = 0;
  let timer: number | undefined;
  let hangUp = () => {};

  const stop = () => {
    clearTimeout(timer);
    hangUp();
  };
  const retry = (refusal?: string) => {
    stop();
    report({ state: "offline", refusal });
    timer = setTimeout(connect, backOffMs(failures++));
  };
  const expectNews = () => {
    clearTimeout(timer);
    timer = setTimeout(() => retry(), SILENCE_MS);
  };
  const receive = (message: unknown) => {
    failures = 0;
    expectNews();
    report({ state: "online", status: JSON.parse(message as string) as Status });
  };
  // A WebSocket does not say why it was refused, so a plain request goes first.
  const connect = () => {
    const abort = new AbortController();
    hangUp = () => abort.abort();
    expectNews();
    request<Status>("GET", "/api/status", undefined, abort.signal).then(
      (status) => {
        if (abort.signal.aborted) return;
        report({ state: "online", status });
        hangUp = openStream("status", receive, () => retry());
      },
      (error) => {
        if (!abort.signal.aborted) retry(error instanceof ApiError && error.status > 0 ? error.message : undefined);
      },
    );
  };
  connect();
  return stop;
}

export function useConnection() {
  const [news, setNews] = useState<Connection>({ state: "connecting" });
  const [isLocked, setLocked] = useState(false);
  useListener(tokenEvents, "refused", () => setLocked(true));

  useEffect(() => {
    if (isLocked) return () => setNews({ state: "connecting" });
    return follow((next) =>
      setNews(({ status }) => {
        // The page belongs to the release that sent it.
        if (status && next.status && status.version !== next.status.version) location.reload();
        return { status, ...next };
      }),
    );
  }, [isLocked]);

  const connection: Connection = isLocked ? { state: "locked" } : news;
  return { connection, unlock: () => setLocked(false) };
}
