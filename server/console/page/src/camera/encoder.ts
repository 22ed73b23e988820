import type { Shot } from "./shots";
import type { Encoded } from "./uplink";

// Constrained Baseline, which has no B-frames to wait for, at a level that holds 1080p at 60.
const H264 = "avc1.42e02a";
const BITS_A_PIXEL = 0.2;
const MOST_BITRATE = 16e6;
// A take's pre-roll can begin only at one.
const KEY_INTERVAL_MS = 1000;
const MOST_QUEUED = 3;
const LONGEST_SILENCE_MS = 3000;
const JPEG_QUALITY = 0.85;

const isAnnexB = ([a, b, c, d]: Uint8Array) => a === 0 && b === 0 && (c === 1 || (c === 0 && d === 1));

// An encoder would pass a frame's orientation on as a note only.
function isUpright(image: Shot["image"]): image is VideoFrame {
  const { rotation, flip } = image as { rotation?: number; flip?: boolean };
  return !(image instanceof HTMLVideoElement) && !rotation && !flip;
}

// H.264 where the browser can make it, and else JPEG. Some offer an encoder that then fails, so its results decide.
export class Encoder {
  codec: "H.264" | "JPEG" = "VideoEncoder" in window ? "H.264" : "JPEG";
  #canvas = document.createElement("canvas");
  #video?: { encoder: VideoEncoder; width: number; height: number; hasWorked: boolean; askedMs?: number };
  #keyMs = -Infinity;
  #isMakingJpeg = false;

  constructor(
    private readonly rate: number,
    private readonly onEncoded: (picture: Encoded) => void,
  ) {}

  // False if it is too busy, and leaves the shot out.
  encode(shot: Shot, needsKey: boolean) {
    try {
      if (this.codec === "H.264") return this.#encodeVideo(shot, needsKey);
    } catch {
      this.#fail();
    }
    return this.codec === "JPEG" && this.#encodeJpeg(shot);
  }

  close() {
    if (this.#video?.encoder.state === "configured") this.#video.encoder.close();
    this.#video = undefined;
  }

  // One that has worked gets another try, as browsers take encoders away from hidden pages.
  #fail() {
    if (!this.#video?.hasWorked) this.codec = "JPEG";
    this.close();
  }

  #open({ width, height }: Shot) {
    this.close();
    const output = (chunk: EncodedVideoChunk) => {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      if (!isAnnexB(bytes)) return this.#fail();
      Object.assign(video, { hasWorked: true, askedMs: undefined });
      this.onEncoded({ capturedMs: chunk.timestamp / 1000, isKey: chunk.type === "key", bytes });
    };
    const video = { encoder: new VideoEncoder({ output, error: () => this.#fail() }), width, height, hasWorked: false };
    const bitrate = Math.round(Math.min(BITS_A_PIXEL * width * height * this.rate, MOST_BITRATE));
    const manner = { latencyMode: "realtime", avc: { format: "annexb" } } as const;
    video.encoder.configure({ codec: H264, width, height, framerate: this.rate, bitrate, ...manner });
    this.#keyMs = -Infinity;
    return video;
  }

  #encodeVideo(shot: Shot, needsKey: boolean) {
    const { image, width, height, capturedMs } = shot;
    if (this.#video?.width !== width || this.#video.height !== height) this.#video = this.#open(shot);
    const video = this.#video;
    if (capturedMs - (video.askedMs ??= capturedMs) > LONGEST_SILENCE_MS) throw new Error("It gives nothing.");
    if (video.encoder.encodeQueueSize >= MOST_QUEUED) return false;
    const keyFrame = needsKey || capturedMs - this.#keyMs >= KEY_INTERVAL_MS;
    if (keyFrame) this.#keyMs = capturedMs;
    const timestamp = Math.round(1000 * capturedMs);
    const frame = new VideoFrame(isUpright(image) ? image : this.#draw(shot), { timestamp });
    try {
      video.encoder.encode(frame, { keyFrame });
    } finally {
      frame.close();
    }
    return true;
  }

  #encodeJpeg(shot: Shot) {
    if (this.#isMakingJpeg) return false;
    this.#isMakingJpeg = true;
    const canvas = this.#draw(shot);
    void new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY))
      .then((blob) => blob?.arrayBuffer())
      .then((jpeg) => jpeg && this.onEncoded({ capturedMs: shot.capturedMs, isKey: true, bytes: new Uint8Array(jpeg) }))
      .finally(() => (this.#isMakingJpeg = false));
    return true;
  }

  #draw({ image, width, height }: Shot) {
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false })!.drawImage(image, 0, 0, width, height);
    return canvas;
  }
}
