import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Camera } from "../api/status";
import { useLatest } from "../hooks/use_latest";
import { useStream } from "../hooks/use_stream";
import { ChosenCamera } from "../shell/cameras";
import { Legend, type LegendEntry } from "../widgets/legend";
import type { Overlay } from "./overlays";
import { Painter } from "./painter";

interface Props {
  camera: Camera | null;
  overlay?: Overlay;
  legend?: LegendEntry[];
}

export function Picture({ camera, overlay, legend = [] }: Props) {
  const { index } = useContext(ChosenCamera);
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter>();
  const [hasPicture, setHasPicture] = useState(false);
  const latest = useLatest(overlay);

  useLayoutEffect(() => {
    const draw: Overlay = (sheet, header) => latest.current?.(sheet, header);
    const made = (painter.current = new Painter(canvas.current!, draw, () => setHasPicture(true)));
    setHasPicture(false);
    return () => made.dispose();
  }, [camera?.source, index]);
  useEffect(() => painter.current?.repaint(), [overlay]);
  const stream = index === 0 ? "picture" : `picture/${index}`;
  useStream(stream, (packet) => void painter.current?.receive(packet as ArrayBuffer), camera !== null);

  let absence;
  if (!camera) absence = "No camera is chosen.";
  else if (!camera.is_connected) absence = "The camera gives no picture.";
  else if (!hasPicture) absence = "Waiting for the picture…";
  return (
    <div class="viewport">
      <canvas ref={canvas} role="img" aria-label="Camera picture" aria-busy={absence !== undefined} />
      {absence ? <p class="absence">{absence}</p> : <Legend entries={legend} />}
    </div>
  );
}
