import { useEffect } from "preact/hooks";

// Settles a default in the address, so that the view does not move on by itself when the default changes.
export function Redirect({ to }: { to: string }) {
  useEffect(() => location.replace(to), [to]);
  return null;
}
