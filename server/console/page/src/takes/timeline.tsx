import { type Playback, poseAt, type Track } from "../api/playback";
import { actorColor } from "../colors";
import { clock, radius } from "../format";
import { useKeys } from "../hooks/use_keys";
import { Button } from "../widgets/controls";
import { Badge } from "../widgets/notice";
import { TRACKING_STATES } from "../widgets/tracking_states";
import type { Playhead } from "./use_playhead";

const FRAME_S = 1 / 30;

function ActorNow({ track, index, time }: { track: Track; index: number; time: number }) {
  const pose = poseAt(track, time);
  const { title, tone } = TRACKING_STATES[pose?.state ?? "silent"];
  const doubt = track.doubts.find(({ from, to }) => from <= time && time <= to);
  return (
    <li class="row">
      <h3>
        <i style={{ background: actorColor(index) }} />
        {track.name}
      </h3>
      <Badge tone={tone}>{title}</Badge>
      {pose && pose.uncertainty !== null && <span>{radius(pose.uncertainty)}</span>}
      {doubt && <span class="doubt-reason">Doubtful: {doubt.reasons}</span>}
    </li>
  );
}

export function Timeline({ playback, playhead }: { playback: Playback; playhead: Playhead }) {
  const { duration, actors } = playback;
  const { time, isPlaying, seek, step, toggle } = playhead;
  const doubts = actors.flatMap(({ name, doubts }) => doubts.map((doubt) => ({ ...doubt, name })));
  doubts.sort((a, b) => a.from - b.from);
  const share = (seconds: number) => `${(100 * seconds) / (duration || 1)}%`;
  const nextDoubt = () => seek((doubts.find(({ from }) => from > time + FRAME_S / 2) ?? doubts[0])?.from ?? time);

  useKeys({
    " ": (event) => event.repeat || toggle(),
    arrowleft: (event) => step(event.shiftKey ? -1 : -FRAME_S),
    arrowright: (event) => step(event.shiftKey ? 1 : FRAME_S),
    d: nextDoubt,
  });
  return (
    <div class="panel timeline">
      <div class="transport">
        <Button kind="play" aria-keyshortcuts="Space" onClick={toggle}>
          {isPlaying ? "Pause" : "Play"}
        </Button>
        <div class="scrubber">
          <div class="doubts">
            {doubts.map(({ name, from, to, reasons }, index) => (
              <i
                key={index}
                role="img"
                aria-label={`Doubtful from ${clock(from, true)} to ${clock(to, true)}, ${name}: ${reasons}`}
                style={{ left: share(from), width: share(to - from) }}
              />
            ))}
          </div>
          <input
            type="range"
            aria-label="Time"
            aria-valuetext={clock(time, true)}
            max={duration}
            step="any"
            value={time}
            onInput={(event) => seek(event.currentTarget.valueAsNumber)}
          />
        </div>
        <span class="time">
          {clock(time, true)} <span class="dim">/ {clock(duration, true)}</span>
        </span>
      </div>
      <div class="row now">
        <ul aria-label="Actors at this time">
          {actors.map((track, index) => (
            <ActorNow key={index} track={track} index={index} time={time} />
          ))}
        </ul>
        {doubts.length > 0 ? (
          <Button kind="quiet push" aria-keyshortcuts="D" onClick={nextDoubt}>
            Next doubt ({doubts.length})
          </Button>
        ) : (
          <small class="push">No doubtful stretch</small>
        )}
      </div>
    </div>
  );
}
