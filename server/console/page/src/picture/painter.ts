// Puts the picture stream on a canvas. Of the packets that come while one is being decoded, only the last is kept.
import { readPacket } from "../api/packet";
import type { PictureHeader } from "../api/status";
import type { Overlay } from "./overlays";

export class Painter {
  private shown?: { header: PictureHeader; bitmap: ImageBitmap };
  private waiting?: ArrayBuffer;
  private isDecoding = false;
  private isDisposed = false;
  private frame = 0;
  private readonly resizes = new ResizeObserver(() => this.repaint());

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly overlay: Overlay,
    private readonly onPicture: () => void,
  ) {
    this.resizes.observe(canvas);
  }

  async receive(packet: ArrayBuffer) {
    this.waiting = packet;
    if (this.isDecoding) return;
    this.isDecoding = true;
    while (this.waiting) {
      const { header, payload } = readPacket<PictureHeader>(this.waiting);
      this.waiting = undefined;
      const bitmap = await createImageBitmap(new Blob([payload], { type: "image/jpeg" })).catch(() => null);
      if (this.isDisposed) return bitmap?.close();
      if (!bitmap) continue;
      this.shown?.bitmap.close();
      this.shown = { header, bitmap };
      this.repaint();
      this.onPicture();
    }
    this.isDecoding = false;
  }

  repaint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.paint();
    });
  }

  dispose() {
    this.isDisposed = true;
    this.resizes.disconnect();
    cancelAnimationFrame(this.frame);
    this.shown?.bitmap.close();
  }

  private paint() {
    const { canvas, shown } = this;
    const context = canvas.getContext("2d");
    if (!context || !shown) return;
    const { size } = shown.header;
    const fit = Math.min(canvas.clientWidth / size[0], canvas.clientHeight / size[1]);
    // The canvas has the picture's shape, which clips the overlay. The style sheet centres it.
    const [width, height] = size.map((side) => Math.max(Math.round(side * fit * devicePixelRatio), 1)) as typeof size;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(width / size[0], 0, 0, height / size[1], 0, 0);
    context.drawImage(shown.bitmap, 0, 0, ...size);
    this.overlay({ context, size, pixel: 1 / fit }, shown.header);
  }
}
