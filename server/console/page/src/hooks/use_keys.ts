import { useListener } from "./use_listener";

const TYPED_IN = "textarea, select, input:not([type=range], [type=radio], [type=checkbox])";

// Shortcuts for the whole page, by the key's name in lower case. They give way to what has the focus, and to the
// browser's own, such as Ctrl+R.
export function useKeys(shortcuts: Record<string, (event: KeyboardEvent) => void>) {
  useListener(window, "keydown", (event: KeyboardEvent) => {
    // Autofill sends events that have no key.
    const shortcut = event.key && shortcuts[event.key.toLowerCase()];
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey) return;
    const focus = event.target as Element;
    if (focus.matches(TYPED_IN) || (event.key === " " && focus.matches("button, summary"))) return;
    event.preventDefault();
    shortcut(event);
  });
}
