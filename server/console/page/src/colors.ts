// For what is drawn on a canvas. styles/base.css has the same colours.

const ACTORS = ["#5cd6c0", "#b9a2ff", "#72b9ff", "#ff9fcd"];

export const actorColor = (id: number) => ACTORS[id % ACTORS.length]!;
export const GOOD = "#5cd6c0";
export const SUIT = "#f2b155";
export const BACKDROP = "#0b0f14";
