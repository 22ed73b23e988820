import { useMemo, useState } from "preact/hooks";

import type { LivePose, Status } from "../api/status";
import { useStream } from "../hooks/use_stream";
import type { Stage } from "../stage/stage";
import { StageView } from "../stage/stage_view";
import { LiveActors } from "./live_actors";

export function LiveStage({ status }: { status: Status }) {
  const [stage, setStage] = useState<Stage | null>(null);
  const liveActors = useMemo(() => new LiveActors(), [status.run]);
  const show = (message: unknown) => {
    const { actors } = JSON.parse(message as string) as { actors: LivePose[] };
    stage?.show(liveActors.update(actors));
  };
  useStream("poses", show, stage !== null);
  return <StageView view={status.camera?.view ?? null} onStage={setStage} />;
}
