import { useMemo, useState } from "preact/hooks";

import type { LivePose, Status } from "../api/status";
import { useStream } from "../hooks/use_stream";
import type { Stage } from "../stage/stage";
import { StageView } from "../stage/stage_view";
import { Cast } from "./cast";

export function LiveStage({ status }: { status: Status }) {
  const [stage, setStage] = useState<Stage | null>(null);
  const cast = useMemo(() => new Cast(), [status.run]);
  const show = (message: unknown) => {
    const { actors } = JSON.parse(message as string) as { actors: LivePose[] };
    stage?.show(cast.update(actors));
  };
  useStream("poses", show, stage !== null);
  return <StageView view={status.camera?.view ?? null} onStage={setStage} />;
}
