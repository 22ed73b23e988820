// Holds exposure, focus and white balance, whose changes would look like movement to the tracker.
import { sleep } from "./sleep";

export const CONTROLS = { exposureMode: "Exposure", focusMode: "Focus", whiteBalanceMode: "White balance" };
type Control = keyof typeof CONTROLS;
export type Locks = Record<Control, boolean>;

type Capabilities = Partial<Record<Control, string[]>> & { iso?: { min: number; max: number } };

const SETTLING_MS = 1500;
const CHANGE_MS = 500;
const GAMMA = 2.2;

// The mean, from 1 to 256.
function brightnessOf(preview: HTMLVideoElement) {
  const context = Object.assign(document.createElement("canvas"), { width: 32, height: 32 }).getContext("2d")!;
  context.drawImage(preview, 0, 0, 32, 32);
  const green = context.getImageData(0, 0, 32, 32).data.filter((_, index) => index % 4 === 1);
  return 1 + green.reduce((sum, value) => sum + value, 0) / green.length;
}

// Lets the camera adjust itself, and then locks what it can.
export async function lockControls(track: MediaStreamTrack, preview: HTMLVideoElement): Promise<Locks> {
  const offered = (track.getCapabilities?.() ?? {}) as Capabilities;
  const { width, height, frameRate } = track.getConstraints();
  let modes = {};
  // Constraints replace all earlier ones, so the picture's are repeated, unless the browser refuses that mixture.
  const apply = (settings: object) =>
    track
      .applyConstraints({ width, height, frameRate, ...modes, ...settings })
      .catch(() => track.applyConstraints({ ...modes, ...settings }))
      .then(
        () => true,
        () => false,
      );
  const set = async (control: Control, mode: string) => {
    const change = { [control]: { exact: mode } };
    const isSet = Boolean(offered[control]?.includes(mode)) && (await apply(change));
    if (isSet) modes = { ...modes, ...change };
    return isSet;
  };

  // Chrome on Android keeps the exposure's time but not its gain, so that is found again from the picture.
  const lockExposure = async () => {
    const wanted = brightnessOf(preview);
    if (!(await set("exposureMode", "manual"))) return false;
    let iso = (track.getSettings() as { iso?: number }).iso || 100;
    for (let tries = 0; tries < 4; tries++) {
      await sleep(CHANGE_MS);
      const ratio = wanted / brightnessOf(preview);
      if (ratio > 0.8 && ratio < 1.25) return true;
      if (!offered.iso) break;
      iso = Math.min(Math.max(iso * ratio ** GAMMA, offered.iso.min), offered.iso.max);
      await apply({ iso });
    }
    await set("exposureMode", "continuous");
    return false;
  };

  for (const control of Object.keys(CONTROLS)) await set(control as Control, "continuous");
  await sleep(SETTLING_MS);
  return {
    focusMode: await set("focusMode", "manual"),
    whiteBalanceMode: await set("whiteBalanceMode", "manual"),
    exposureMode: await lockExposure(),
  };
}
