import type { Status } from "../api/status";
import { GOOD } from "../colors";
import { drawFits } from "../picture/overlays";
import { Picture } from "../picture/picture";
import { RecordPanel } from "../record/record_panel";
import type { Recorder } from "../record/use_recorder";
import { CameraSearch } from "../setup/camera_search";
import { CameraSwitch } from "../shell/cameras";
import type { LegendEntry } from "../widgets/legend";
import { Troubles } from "../widgets/troubles";
import { ActorCards } from "./actor_cards";
import { Health } from "./health";
import { LiveStage } from "./live_stage";

const LEGEND: LegendEntry[] = [
  ["Mask", GOOD, "area"],
  ["Fitted outline", "#fff", "line"],
];

export function Live({ status, recorder }: { status: Status; recorder: Recorder }) {
  return (
    <div class="live">
      <h2 class="unseen">Live</h2>
      <div class="panels">
        <RecordPanel recorder={recorder} />
        <ActorCards actors={status.actors} />
      </div>
      {/* Below the record button, which must not move when a trouble comes. */}
      <div aria-live="polite" class="trouble-slot">
        <Troubles troubles={status.troubles} hasLinks />
      </div>
      <CameraSwitch status={status} />
      <CameraSearch search={status.camera?.search ?? null} />
      <div class="views">
        <Picture camera={status.camera} overlay={drawFits} legend={LEGEND} />
        <LiveStage status={status} />
      </div>
      <Health status={status} />
    </div>
  );
}
