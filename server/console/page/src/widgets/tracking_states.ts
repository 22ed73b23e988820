import type { TrackingState } from "../api/status";
import type { Tone } from "./notice";

export const TRACKING_STATES: Record<TrackingState, { title: string; tone: Tone; meaning: string }> = {
  searching: { title: "Searching", tone: "warning", meaning: "Not found in the picture yet" },
  tracking: { title: "Tracking", tone: "good", meaning: "The camera sees the actor" },
  coasting: { title: "Coasting", tone: "warning", meaning: "Out of view, or the suit is frozen" },
  recovering: { title: "Recovering", tone: "warning", meaning: "Found again, and on the way back" },
  silent: { title: "Silent", tone: "error", meaning: "The suit has stopped sending" },
};
