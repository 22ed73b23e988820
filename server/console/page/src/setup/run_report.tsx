import { Button } from "../widgets/controls";
import { Failure, Notice, Warnings } from "../widgets/notice";
import type { Calibrator } from "./use_calibration";

export function CancelButton({ calibrator }: { calibrator: Calibrator }) {
  if (!calibrator.canCancel) return null;
  return (
    <Button isBusy={calibrator.isBusy} onClick={() => calibrator.post("cancel")}>
      Cancel
    </Button>
  );
}

// What a calibration asks for while it runs, or what it has to say at its end.
export function RunReport({ calibrator: { run, error } }: { calibrator: Calibrator }) {
  const hint = run?.state === "solving" ? "Solving…" : run?.state === "watching" && (run.hint ?? "Watching the board…");
  return (
    <>
      {hint && (
        <Notice tone="plain">
          <strong class="hint">{hint}</strong>
        </Notice>
      )}
      <Failure error={error} />
      <Warnings sentences={run?.warnings ?? []} />
    </>
  );
}
