import { useContext } from "preact/hooks";

import { request } from "../api/client";
import type { Calibration, CalibrationRun } from "../api/setup";
import type { Status } from "../api/status";
import { useAction } from "../hooks/use_action";
import { useFetched } from "../hooks/use_fetched";
import { ChosenCamera } from "../shell/cameras";

const isActive = (run: CalibrationRun | null) => run?.state === "watching" || run?.state === "solving";

export type Calibrator = ReturnType<typeof useCalibration>;

export function useCalibration(status: Status, kind: CalibrationRun["kind"]) {
  const { index } = useContext(ChosenCamera);
  const query = index > 0 ? `?camera=${index}` : "";
  const action = useAction();
  const { value, error, refresh } = useFetched<Calibration>(`/api/calibration${query}`, {
    key: status.run,
    everyMs: ({ run }) => (isActive(run) ? 120 : 2000),
  });
  const run = value?.run?.kind === kind && value.run.camera === index ? value.run : null;
  return {
    calibration: value,
    // Of this kind.
    run,
    isActive: isActive(run),
    // Of either kind, as only one can run.
    canCancel: isActive(value?.run ?? null),
    isBusy: action.isBusy,
    error: action.error ?? error ?? run?.error,
    post: (verb: "lens" | "stage" | "finish" | "cancel", body?: unknown) =>
      action.run(async () => refresh(await request<Calibration>("POST", `/api/calibration/${verb}${query}`, body))),
  };
}
