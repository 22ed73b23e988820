// A path on the floor. WebGL's own lines are one pixel wide, which cannot be seen from across a room.
import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, MeshBasicMaterial, type Vector2 } from "three";

import { MOST_TRAIL_POINTS } from "./trail";

const HALF_WIDTH_M = 0.028;

export class Ribbon extends Mesh {
  private readonly corners = new BufferAttribute(new Float32Array(MOST_TRAIL_POINTS * 2 * 3), 3);

  constructor(color: string, heightM: number) {
    super(new BufferGeometry(), new MeshBasicMaterial({ color, side: DoubleSide }));
    const quads = Array.from({ length: MOST_TRAIL_POINTS - 1 }, (_, i) => [0, 1, 2, 2, 1, 3].map((k) => 2 * i + k));
    this.geometry.setIndex(quads.flat()).setAttribute("position", this.corners);
    this.position.y = heightM;
    this.frustumCulled = false;
  }

  follow(path: Vector2[]) {
    const points = path.slice(-MOST_TRAIL_POINTS);
    for (const [i, point] of points.entries()) {
      const along = (points[i + 1] ?? point).clone().sub(points[i - 1] ?? point);
      along.setLength(HALF_WIDTH_M);
      this.corners.setXYZ(2 * i, point.x - along.y, 0, point.y + along.x);
      this.corners.setXYZ(2 * i + 1, point.x + along.y, 0, point.y - along.x);
    }
    this.corners.needsUpdate = true;
    this.geometry.setDrawRange(0, 6 * Math.max(points.length - 1, 0));
  }
}
