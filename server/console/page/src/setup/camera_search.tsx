import { useContext } from "preact/hooks";

import { send } from "../api/client";
import type { Search } from "../api/status";
import { metres, percent } from "../format";
import { useAction } from "../hooks/use_action";
import { ChosenCamera } from "../shell/cameras";
import { Button, Meter } from "../widgets/controls";
import { Failure, Notice } from "../widgets/notice";

function hint({ state, failures }: Search) {
  if (state === "solving") return "Working out where the camera stands…";
  if (state === "waiting") return "Waiting for another camera to track the actor. Walk where it sees you too.";
  const walk = "Walk about in the suit, across the picture and towards the camera, with the whole body in view.";
  return failures > 0 ? `Nobody in the picture has moved as a suit says. ${walk}` : walk;
}

// How far a camera has come in finding itself. With `canStart`, also one that is calibrated can be made to.
export function CameraSearch({ search, canStart }: { search: Search | null; canStart?: boolean }) {
  const { index } = useContext(ChosenCamera);
  const action = useAction();
  const post = (verb: "search" | "keep") => action.run(() => send("POST", `/api/calibration/${verb}?camera=${index}`));
  if (!search && !canStart) return null;
  const isFound = search?.state === "found";
  return (
    <section class="panel stack" aria-label="Calibration from the actor">
      {search && !isFound && (
        <>
          <Meter label="Finding the camera from the actor" share={search.progress} text={percent(search.progress)} />
          <Notice tone={search.failures > 0 ? "warning" : "plain"}>{hint(search)}</Notice>
        </>
      )}
      {isFound && (
        <Notice tone="good">
          The camera has found itself, {metres(search.height ?? 0)} high (±{metres(search.height_uncertainty ?? 0)}),
          with its focal length known to ±{percent(search.focal_uncertainty ?? 0)}. It improves as the actor walks.
          Unless it is kept, each start finds it anew, with another origin.
        </Notice>
      )}
      {(isFound || !search) && (
        <div class="row">
          {isFound && (
            <Button kind="primary" isBusy={action.isBusy} onClick={() => post("keep")}>
              Keep this calibration
            </Button>
          )}
          <Button isBusy={action.isBusy} onClick={() => post("search")}>
            {isFound ? "Find it again" : "Find the camera from the actor"}
          </Button>
        </div>
      )}
      <Failure error={action.error} />
    </section>
  );
}
