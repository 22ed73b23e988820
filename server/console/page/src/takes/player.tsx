import { useLayoutEffect, useState } from "preact/hooks";

import { countUntil, type Motion, type Playback, poseAt, readPlayback } from "../api/playback";
import { type Take, takePath } from "../api/takes";
import { useFetched } from "../hooks/use_fetched";
import type { Character } from "../stage/character";
import type { Appearance, Stage } from "../stage/stage";
import { StageView } from "../stage/stage_view";
import { Trail, TRAIL_S } from "../stage/trail";
import { Failure } from "../widgets/notice";
import { Switch } from "../widgets/switch";
import { Timeline } from "./timeline";
import { type Casting, useCharacters } from "./use_casting";
import { usePlayhead } from "./use_playhead";

const MOTIONS: [Motion, string][] = [
  ["solved", "Solved"],
  ["live", "As streamed"],
];

function castAt({ actors, motion }: Playback, time: number, characters?: Map<string, Character>): Appearance[] {
  return actors.flatMap((track, id) => {
    const pose = poseAt(track, time);
    if (!pose) return [];
    const trail = new Trail();
    for (const past of track.poses.slice(countUntil(track, time - TRAIL_S - 1), countUntil(track, time)))
      trail.add(past);
    const character = motion === "solved" ? characters?.get(track.name) : undefined;
    character?.pose(time - (track.start ?? track.poses[0]!.time));
    return [{ id, body: track.body, pose, trail, character }];
  });
}

export function Player({ take, casting }: { take: Take; casting: Casting }) {
  const [wanted, setWanted] = useState<Motion>("solved");
  const motion = take.is_solved ? wanted : "live";
  const { value: playback, error } = useFetched(`${takePath(take, "playback")}?motion=${motion}`, {
    // Solving it again gives another result at the same address.
    key: take.job?.state === "done",
    read: async (response) => readPlayback(await response.arrayBuffer()),
  });
  const [stage, setStage] = useState<Stage | null>(null);
  const playhead = usePlayhead(playback?.duration ?? 0);
  const characters = useCharacters(take, casting);
  useLayoutEffect(
    () => playback && stage?.show(castAt(playback, playhead.time, characters.loaded)),
    [stage, playback, playhead.time, characters.loaded],
  );

  return (
    <section class="player" aria-label="Player" aria-busy={characters.isLoading}>
      <div class="screen">
        <StageView view={playback?.view ?? null} onStage={setStage} />
        {take.is_solved && (
          <Switch label="Motion" choices={MOTIONS} value={playback?.motion ?? motion} onValue={setWanted} />
        )}
      </div>
      <Failure error={error ?? characters.error} />
      {playback && <Timeline playback={playback} playhead={playhead} />}
      {!playback && !error && <p class="panel empty timeline">Loading the motion…</p>}
    </section>
  );
}
