import { useContext } from "preact/hooks";

import { patchConfig } from "../api/setup";
import type { Trouble } from "../api/status";
import { useAction } from "../hooks/use_action";
import { titleOf } from "../setup/steps";
import { ChosenCamera } from "../shell/cameras";
import { linkTo } from "../shell/route";
import { Button } from "./controls";

function TryAgain() {
  const action = useAction();
  return (
    <>
      <Button isBusy={action.isBusy} onClick={() => action.run(() => patchConfig({}))}>
        Try again
      </Button>{" "}
      {action.error}
    </>
  );
}

export function Troubles({ troubles, hasLinks }: { troubles: Trouble[]; hasLinks?: boolean }) {
  const { index: chosen, choose } = useContext(ChosenCamera);
  if (troubles.length === 0) return null;
  return (
    <ul class="troubles" aria-label="Troubles">
      {troubles.map(({ code, level, text, remedy, step, camera }, index) => (
        <li key={`${code} ${index}`} class={`notice ${level}`}>
          <strong>{text}</strong> {remedy}{" "}
          {hasLinks && step && (
            <a href={linkTo("setup", step)} onClick={() => choose(camera ?? chosen)}>
              Set-up: {titleOf(step)}
            </a>
          )}
          {code === "not_running" && <TryAgain />}
        </li>
      ))}
    </ul>
  );
}
