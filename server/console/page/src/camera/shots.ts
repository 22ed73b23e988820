// A camera's frames, each with the time of its capture.

// Valid only during the call that gives it.
export interface Shot {
  image: VideoFrame | HTMLVideoElement;
  width: number;
  height: number;
  capturedMs: number; // By performance.now().
}

declare const MediaStreamTrackProcessor:
  | (new (options: { track: MediaStreamTrack; maxBufferSize: number }) => { readable: ReadableStream<VideoFrame> })
  | undefined;

const LAG_FRAMES = 600;
const MOST_LAG_MS = 1000;

// Every frame, also in a hidden tab. Their times have an origin of their own, which the promptest of the last ones ties
// to the page's. That one's own lag is left, as a constant part of the camera's delay.
async function readTrack(frames: ReadableStream<VideoFrame>, onShot: (shot: Shot) => void) {
  const reader = frames.getReader();
  let lags: number[] = [];
  for (let { value: image } = await reader.read(); image; { value: image } = await reader.read()) {
    const ownMs = image.timestamp / 1000;
    const lag = performance.now() - ownMs;
    lags = [...lags.filter((old) => lag - old < MOST_LAG_MS).slice(1 - LAG_FRAMES), lag];
    try {
      onShot({ image, width: image.displayWidth, height: image.displayHeight, capturedMs: ownMs + Math.min(...lags) });
    } finally {
      image.close();
    }
  }
}

// Those that the preview shows, for Safari and Firefox.
function watchPreview(track: MediaStreamTrack, image: HTMLVideoElement, onShot: (shot: Shot) => void) {
  const take: VideoFrameRequestCallback = (now, { captureTime }) => {
    if (track.readyState === "ended") return;
    image.requestVideoFrameCallback(take);
    const isSound = captureTime !== undefined && Math.abs(now - captureTime) < MOST_LAG_MS;
    onShot({ image, width: image.videoWidth, height: image.videoHeight, capturedMs: isSound ? captureTime : now });
  };
  image.requestVideoFrameCallback(take);
}

// Until the track ends. `preview` must be playing it.
export async function takeShots(track: MediaStreamTrack, preview: HTMLVideoElement, onShot: (shot: Shot) => void) {
  if (typeof MediaStreamTrackProcessor !== "undefined") {
    await readTrack(new MediaStreamTrackProcessor({ track, maxBufferSize: 3 }).readable, onShot);
  } else if (typeof preview.requestVideoFrameCallback === "function") {
    watchPreview(track, preview, onShot);
  } else {
    throw new Error("This browser is too old to time its frames. Update it, or use another.");
  }
}
