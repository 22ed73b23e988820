// The page shows one camera at a time.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Status } from "../api/status";
import { Switch } from "../widgets/switch";

export const MOST_CAMERAS = 4;

// One past the last stands for a camera that is being added.
export const ChosenCamera = createContext<{ index: number; choose: (index: number) => void }>({
  index: 0,
  choose: () => undefined,
});

const UNDONE = { camera: false, lens: false, stage: false, background: false };

// With that camera and its steps in place of the first one's.
export function seenFrom(status: Status, index: number): Status {
  if (index === 0) return status;
  const camera = status.cameras[index] ?? null;
  return { ...status, camera, setup: { ...status.setup, ...(camera?.setup ?? UNDONE) } };
}

export function CameraSwitch({ status, canAdd }: { status: Status; canAdd?: boolean }) {
  const { index, choose } = useContext(ChosenCamera);
  const count = status.cameras.length;
  const choices = status.cameras.map((_, at): [string, string] => [String(at), `Camera ${at + 1}`]);
  if (canAdd && count > 0 && count < MOST_CAMERAS) choices.push([String(count), "Add a camera"]);
  if (choices.length < 2) return null;
  return <Switch label="Cameras" choices={choices} value={String(index)} onValue={(at) => choose(Number(at))} />;
}
