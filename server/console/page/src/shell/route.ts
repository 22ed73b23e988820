// The view is in the address's fragment, as #/takes/jump-003, so that Back and a reload keep it.
import { useState } from "preact/hooks";

import { useListener } from "../hooks/use_listener";

export type Tab = "setup" | "live" | "takes";

export const linkTo = (tab: Tab, item?: string) => `#/${tab}${item ? `/${encodeURIComponent(item)}` : ""}`;

function readRoute(): { tab?: Tab; item?: string } {
  const [, tab, item] = /^#\/(setup|live|takes)(?:\/(.+))?$/.exec(location.hash) ?? [];
  try {
    return { tab: tab as Tab | undefined, item: item && decodeURIComponent(item) };
  } catch {
    return { tab: tab as Tab };
  }
}

export function useRoute() {
  const [route, setRoute] = useState(readRoute);
  useListener(window, "hashchange", () => setRoute(readRoute()));
  return route;
}
