// The shapes of docs/api.md's takes.

export interface Job {
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  task: string | null;
  progress: number;
  error: string | null;
}

export interface TakeFile {
  name: string;
  format: string;
  actor: string | null;
  bytes: number;
}

export interface Take {
  id: string;
  name: string;
  notes: string;
  started: string;
  duration: number;
  bytes: number;
  actors: string[];
  camera_frames: number;
  is_recording: boolean;
  // False while a large one is being read, when little more than its id is known.
  is_read: boolean;
  losses: string[];
  error: string | null;
  job: Job | null;
  is_solved: boolean;
  has_report: boolean;
  findings: { actor: string | null; label: string; text: string }[];
  files: TakeFile[];
}

export const takePath = (take: Take, ...parts: string[]) =>
  `/api/takes/${[take.id, ...parts].map(encodeURIComponent).join("/")}`;

export interface Characters {
  characters: { name: string; bytes: number }[];
}

export const characterPath = (name: string) => `/api/characters/${encodeURIComponent(name)}`;

export function exportPath(take: Take, actor: string, character: string, format: string, isAnimationOnly = false) {
  const query = Object.entries({ actor, character, format, animation_only: isAnimationOnly });
  return `${takePath(take, "export")}?${query.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;
}

export const isProcessing = ({ job }: Take) => job?.state === "queued" || job?.state === "running";
