// A take's motion, unpacked so that any moment of it can be looked up.
import { readPacket } from "./packet";
import type { Body, Pose, TrackingState, View } from "./status";

export type Motion = "live" | "solved";

export interface Doubt {
  from: number;
  to: number;
  reasons: string;
}

interface TrackHeader {
  name: string;
  // When the first frame of its exports was. Earlier results do not say.
  start?: number;
  frame_count: number;
  body: Body;
  doubts: Doubt[];
}

export interface Track extends TrackHeader {
  poses: Pose[];
}

export interface Playback<T = Track> {
  motion: Motion;
  duration: number;
  view: View | null;
  actors: T[];
}

const STATES: TrackingState[] = ["searching", "tracking", "coasting", "recovering"];
const ROOT = 3;
const SUIT_ROOT = ROOT + 7;
const BONES = SUIT_ROOT + 7;
// Further than this from any frame, the suit was silent.
const GAP_S = 1;

function readPose(frame: Float32Array): Pose {
  const [time = 0, state = 0, uncertainty = -1] = frame;
  return {
    time,
    state: STATES[state] ?? "searching",
    uncertainty: uncertainty < 0 ? null : uncertainty,
    root: frame.subarray(ROOT, SUIT_ROOT),
    suit_root: frame.subarray(SUIT_ROOT, BONES),
    bones: frame.subarray(BONES),
  };
}

export function readPlayback(packet: ArrayBuffer): Playback {
  const { header, payload } = readPacket<Playback<TrackHeader>>(packet);
  const numbers = new Float32Array(packet, payload.byteOffset);
  let next = 0;
  const actors = header.actors.map((actor) => {
    const stride = BONES + 7 * actor.body.bone_count;
    const poses = Array.from({ length: actor.frame_count }, () => readPose(numbers.subarray(next, (next += stride))));
    return { ...actor, poses };
  });
  return { ...header, actors };
}

// How many of the track's poses are at or before `time`.
export function countUntil({ poses }: Track, time: number) {
  let [low, high] = [0, poses.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (poses[middle]!.time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function poseAt(track: Track, time: number): Pose | undefined {
  const pose = track.poses[Math.max(countUntil(track, time) - 1, 0)];
  return pose && Math.abs(pose.time - time) <= GAP_S ? pose : undefined;
}
