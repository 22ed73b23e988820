// What is drawn over the camera's picture, in the camera's own pixels.
import type { Coverage, Floor } from "../api/setup";
import type { Mask, PictureHeader, Size } from "../api/status";
import { actorColor, GOOD, SUIT } from "../colors";

export interface Sheet {
  context: CanvasRenderingContext2D;
  size: Size;
  // One of the screen's pixels, in the camera's.
  pixel: number;
}

export type Overlay = (sheet: Sheet, header: PictureHeader) => void;

function strokeSegments({ context, pixel }: Sheet, segments: number[], color: string, width: number) {
  context.beginPath();
  for (let i = 0; i + 3 < segments.length; i += 4) {
    context.moveTo(segments[i]!, segments[i + 1]!);
    context.lineTo(segments[i + 2]!, segments[i + 3]!);
  }
  context.lineCap = "round";
  context.strokeStyle = color;
  context.lineWidth = width * pixel;
  context.stroke();
}

function fillMask({ context }: Sheet, { left, top, step, columns, runs }: Mask, color: string) {
  context.beginPath();
  let cell = 0;
  for (const [index, length] of runs.entries()) {
    const end = cell + length;
    // A run may go on into the next row.
    while (index % 2 === 1 && cell < end) {
      const column = cell % columns;
      const width = Math.min(end - cell, columns - column);
      context.rect(left + column * step, top + Math.floor(cell / columns) * step, width * step, step);
      cell += width;
    }
    cell = end;
  }
  context.fillStyle = color;
  context.fill();
}

export const drawFits: Overlay = (sheet, { actors }) => {
  for (const { id, mask, outline } of actors) {
    if (mask) fillMask(sheet, mask, `${actorColor(id)}90`);
    strokeSegments(sheet, outline, "#fff", 1.5);
  }
};

export function drawCoverage({ context, size }: Sheet, { columns, rows, cells }: Coverage) {
  const [width, height] = [size[0] / columns, size[1] / rows];
  context.beginPath();
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === "1") context.rect((cell % columns) * width, Math.floor(cell / columns) * height, width, height);
  }
  context.fillStyle = `${GOOD}70`;
  context.fill();
}

export function drawCorners(sheet: Sheet, corners: number[]) {
  // With round caps, a segment that has almost no length is a dot.
  const dots = corners.flatMap((x, i) => (i % 2 === 0 ? [x, corners[i + 1]!, x + 0.01, corners[i + 1]!] : []));
  strokeSegments(sheet, dots, "#000", 9);
  strokeSegments(sheet, dots, SUIT, 6);
}

export const FLOOR_COLORS = { x: "#ff6b6b", z: "#72b9ff", upright: "#ffe873" };

export function drawFloor(sheet: Sheet, floor: Floor) {
  strokeSegments(sheet, floor.grid, GOOD, 1.25);
  strokeSegments(sheet, floor.x_axis, FLOOR_COLORS.x, 3);
  strokeSegments(sheet, floor.z_axis, FLOOR_COLORS.z, 3);
  strokeSegments(sheet, floor.upright, FLOOR_COLORS.upright, 3);
}
