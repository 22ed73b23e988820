import type { Status, Step } from "../api/status";

// In the order in which they are best done.
export const STEPS: { step: Step; title: string; lead: string; isOptional?: boolean }[] = [
  { step: "camera", title: "Camera", lead: "Choose the camera that watches the stage. A second one shows depth." },
  { step: "suits", title: "Suits", lead: "Add each suit's stream, and point the suit's software at it." },
  {
    step: "lens",
    title: "Lens",
    lead: "Hold the board near the camera. Move it slowly into every corner of the picture, and tilt it each way.",
    isOptional: true,
  },
  {
    step: "stage",
    title: "Floor",
    lead: "Fix the camera in its place, and walk about before it. Or lay the board flat, at the origin.",
    isOptional: true,
  },
  {
    step: "background",
    title: "Empty stage",
    lead: "The stage is learnt while the actors move. A picture of it without them gives a sharp outline from the start.",
    isOptional: true,
  },
  {
    step: "actors",
    title: "Actors",
    lead: "Give each actor's height, sole to crown as dressed. If it is 1 % wrong, they stand 1 % too near or far.",
  },
  { step: "outputs", title: "Outputs", lead: "Say where the poses go: a game engine, or any other receiver." },
];

export const titleOf = (step: Step) => STEPS.find((entry) => entry.step === step)?.title ?? step;

export const missingSteps = (status: Status) =>
  STEPS.filter(({ step, isOptional }) => !isOptional && !status.setup[step]).map(({ step }) => step);

export interface StepProps {
  status: Status;
}
