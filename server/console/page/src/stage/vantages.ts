// The places that the stage can be seen from at the press of a button.
import { Quaternion, Vector3 } from "three";

import type { View } from "../api/status";

export type Vantage = "Overview" | "Above" | "Camera";

const UP = new Vector3(0, 1, 0);
const FOV_DEG = 36;

export function placeEye(vantage: Vantage, view: View | null) {
  const numbers = Array.from(view?.transform ?? [0, 1.5, 4, 0, 0, 0, 1]);
  const camera = new Vector3().fromArray(numbers);
  const foot = camera.clone().setY(0);
  const distance = Math.max(foot.length(), 3);
  const towardsCamera = foot.length() > 0.1 ? foot.clone().normalize() : new Vector3(0, 0, 1);

  if (vantage === "Camera" && view) {
    const ahead = new Vector3(0, 0, -distance).applyQuaternion(new Quaternion().fromArray(numbers, 3));
    return { eye: camera, target: ahead.add(camera), fovDeg: view.vertical_fov_deg };
  }
  if (vantage === "Above") {
    // A little towards the camera, which puts it at the bottom, as in its own picture.
    return { eye: towardsCamera.multiplyScalar(0.1).setY(9), target: new Vector3(), fovDeg: FOV_DEG };
  }
  // From beside the camera, far enough to show it too.
  const target = foot.multiplyScalar(0.36).setY(0.8);
  const offset = towardsCamera
    .applyAxisAngle(UP, 0.62)
    .setY(0.36)
    .setLength(1.4 * distance);
  return { eye: offset.add(target), target, fovDeg: FOV_DEG };
}
