import type { FunctionComponent } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";

import type { Status, Step } from "../api/status";
import { CameraSwitch, ChosenCamera } from "../shell/cameras";
import { Redirect } from "../shell/redirect";
import { linkTo } from "../shell/route";
import { Notice } from "../widgets/notice";
import { Troubles } from "../widgets/troubles";
import { ActorsStep } from "./actors_step";
import { BackgroundStep } from "./background_step";
import { CameraStep } from "./camera_step";
import { FloorStep } from "./floor_step";
import { LensStep } from "./lens_step";
import { OutputsStep } from "./outputs_step";
import { missingSteps, type StepProps, STEPS } from "./steps";
import { SuitsStep } from "./suits_step";

const PAGES: Record<Step, FunctionComponent<StepProps>> = {
  camera: CameraStep,
  suits: SuitsStep,
  lens: LensStep,
  stage: FloorStep,
  background: BackgroundStep,
  actors: ActorsStep,
  outputs: OutputsStep,
};

function StepList({ status, current }: { status: Status; current: Step }) {
  return (
    <nav class="steps" aria-label="Steps">
      {STEPS.map(({ step, title, isOptional }, index) => (
        <a
          key={step}
          class={status.setup[step] ? "done" : ""}
          href={linkTo("setup", step)}
          aria-current={step === current ? "step" : undefined}
        >
          <i aria-hidden>{status.setup[step] ? "✓" : index + 1}</i>
          <span>
            {title} <small>{status.setup[step] ? "Done" : isOptional ? "Optional" : "To do"}</small>
          </span>
        </a>
      ))}
    </nav>
  );
}

export function Setup({ status, step: wanted }: { status: Status; step?: string }) {
  const index = STEPS.findIndex(({ step }) => step === wanted);
  const [current, next] = [STEPS[index], STEPS[index + 1]];
  const camera = useContext(ChosenCamera).index;
  // The keyboard goes on from the top of a new step, and a screen reader names it.
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), [current]);
  if (!current) return <Redirect to={linkTo("setup", missingSteps(status)[0] ?? "camera")} />;

  const { step, title, lead, isOptional } = current;
  const Page = PAGES[step];
  return (
    <div class="setup">
      <StepList status={status} current={step} />
      <section class="step">
        <h2 ref={heading} tabIndex={-1}>
          {title}
        </h2>
        <p class="lead">{lead}</p>
        <div class="stack">
          {status.recording.state !== "idle" && (
            <Notice tone="warning">A take is being recorded. Stop it before changing the set-up.</Notice>
          )}
          {status.cameras[0] && step in status.cameras[0].setup && (
            <CameraSwitch status={status} canAdd={step === "camera"} />
          )}
          <Page key={camera} status={status} />
          <Troubles troubles={status.troubles.filter((it) => it.step === step || it.code === "not_running")} />
        </div>
        <a
          class={`button next ${status.setup[step] || isOptional ? "primary" : ""}`}
          href={next ? linkTo("setup", next.step) : linkTo("live")}
        >
          Next: {next?.title ?? "Live"}
        </a>
      </section>
    </div>
  );
}
