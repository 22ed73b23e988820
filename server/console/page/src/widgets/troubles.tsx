import type { Trouble } from "../api/status";
import { titleOf } from "../setup/steps";
import { linkTo } from "../shell/route";

export function Troubles({ troubles, hasLinks }: { troubles: Trouble[]; hasLinks?: boolean }) {
  if (troubles.length === 0) return null;
  return (
    <ul class="troubles" aria-label="Troubles">
      {troubles.map(({ code, level, text, remedy, step }, index) => (
        <li key={`${code} ${index}`} class={`notice ${level}`}>
          <strong>{text}</strong> {remedy}{" "}
          {hasLinks && step && <a href={linkTo("setup", step)}>Set-up: {titleOf(step)}</a>}
        </li>
      ))}
    </ul>
  );
}
