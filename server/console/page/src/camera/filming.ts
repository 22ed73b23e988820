import { messageOf } from "../api/client";
import { Encoder } from "./encoder";
import { lockControls, type Locks } from "./locks";
import { type Shot, takeShots } from "./shots";
import { sleep } from "./sleep";
import type { Uplink } from "./uplink";

export interface Wishes {
  device: string; // If empty, the rear camera.
  mode: string; // As "1280x720x30".
}

const RETRY_MS = 1000;
const LONGEST_SILENCE_MS = 2000;

const REFUSALS: Record<string, string> = {
  NotAllowedError: "This page may not use the camera. Allow that in the browser's settings, and load it again.",
  NotFoundError: "There is no camera. Connect one.",
  OverconstrainedError: "The chosen camera is missing. Connect it, or choose another.",
  NotReadableError: "The camera cannot be opened. Close any other program that uses it.",
};

function constraintsOf({ device, mode }: Wishes): MediaStreamConstraints {
  const [width, height, frameRate] = mode.split("x").map(Number);
  const which = device ? { deviceId: { exact: device } } : { facingMode: "environment" };
  return { video: { width, height, frameRate, ...which } };
}

// Feeds a camera to the uplink, and opens it again whenever it is taken away.
export class Filming {
  devices: MediaDeviceInfo[] = [];
  size?: [number, number];
  encoder?: Encoder;
  // Undefined while the camera adjusts itself.
  locks?: Locks;
  #failure = "";
  #track?: MediaStreamTrack;
  #shotMs = performance.now();
  #lockedAngle?: number;
  #isLocking = false;

  constructor(
    private wishes: Wishes,
    private readonly preview: HTMLVideoElement,
    private readonly uplink: Uplink,
    private readonly stop: AbortSignal,
  ) {
    stop.addEventListener("abort", () => this.#track?.stop());
    void this.#run();
  }

  // Why it gives no pictures. Empty while it does, or is still being opened.
  get trouble() {
    const isSilent = this.#track && performance.now() - this.#shotMs > LONGEST_SILENCE_MS;
    return this.#failure || (isSilent ? "The camera has paused. Keep this page in front, and the screen on." : "");
  }

  // Since it was locked.
  get isTurned() {
    return this.locks !== undefined && this.#lockedAngle !== screen.orientation?.angle;
  }

  async lock() {
    const track = this.#track;
    if (!track || this.#isLocking) return;
    this.#isLocking = true;
    this.locks = undefined;
    const locks = await lockControls(track, this.preview).finally(() => (this.#isLocking = false));
    if (track !== this.#track) return void this.lock();
    this.#lockedAngle = screen.orientation?.angle;
    this.locks = locks;
  }

  async #run() {
    while (!this.stop.aborted) {
      try {
        await this.#film();
      } catch (error) {
        const name = error instanceof Error ? error.name : "";
        this.#failure = REFUSALS[name] ?? messageOf(error);
        // Asking again would only repeat the question.
        if (name === "NotAllowedError" && !document.hidden) return;
        await this.#listDevices();
      } finally {
        this.#track?.stop();
        this.encoder?.close();
      }
      await sleep(RETRY_MS);
    }
  }

  async #listDevices() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.devices = devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
  }

  // Until the track ends.
  async #film() {
    const stream = await navigator.mediaDevices.getUserMedia(constraintsOf(this.wishes));
    const track = (this.#track = stream.getVideoTracks()[0]!);
    if (this.stop.aborted) return;
    // When it is opened again, no other may stand in for the calibrated one.
    this.wishes = { ...this.wishes, device: track.getSettings().deviceId ?? "" };
    this.#failure = "";
    this.#shotMs = performance.now();
    this.preview.srcObject = stream;
    const encoder = new Encoder(track.getSettings().frameRate || 30, (picture) => this.uplink.send(picture));
    this.encoder = encoder;
    const take = (shot: Shot) => {
      this.#shotMs = performance.now();
      this.size = [shot.width, shot.height];
      if (!this.uplink.hasRoom || !encoder.encode(shot, this.uplink.needsKey)) this.uplink.dropped++;
    };
    const keepPlaying = async () => {
      for (; track.readyState === "live"; await sleep(RETRY_MS / 4)) {
        if (this.preview.paused) this.preview.play().catch(() => undefined);
      }
    };
    void this.lock();
    await Promise.all([keepPlaying(), takeShots(track, this.preview, take), this.#listDevices()]);
  }
}
