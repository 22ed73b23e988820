import { send } from "../api/client";
import type { Camera } from "../api/status";
import { useAction } from "../hooks/use_action";
import { Picture } from "../picture/picture";
import { Button } from "../widgets/controls";
import { Failure, Notice, type Tone } from "../widgets/notice";
import { Needs } from "./needs";
import type { StepProps } from "./steps";

const STATES: Record<Camera["background"], [Tone, string]> = {
  none: ["plain", "The empty stage has not been captured. Tracking works without it."],
  capturing: ["plain", "Capturing. Keep the stage clear for a second."],
  captured: ["good", "The empty stage is captured."],
  outdated: ["warning", "The capture is older than the calibration."],
};

export function BackgroundStep({ status }: StepProps) {
  const action = useAction();
  const state = status.camera?.background ?? "none";
  const [tone, text] = STATES[state];
  return (
    <div class="with-picture">
      <div class="panel stack">
        <Needs status={status} steps={status.camera?.view ? ["camera"] : ["camera", "stage"]} />
        <Button
          kind={state === "outdated" ? "primary" : ""}
          isBusy={action.isBusy || state === "capturing"}
          isBarred={!status.camera}
          onClick={() => action.run(() => send("POST", "/api/background"))}
        >
          Capture the empty stage
        </Button>
        <Failure error={action.error} />
        <Notice tone={tone}>{text}</Notice>
        <small>Take the board away, clear the stage, and light it as for the shoot.</small>
      </div>
      <Picture camera={status.camera} />
    </div>
  );
}
