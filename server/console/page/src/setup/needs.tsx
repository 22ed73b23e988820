import type { Status, Step } from "../api/status";
import { linkTo } from "../shell/route";
import { Notice } from "../widgets/notice";
import { titleOf } from "./steps";

// Points to the first of the earlier `steps` that is not done.
export function Needs({ status, steps }: { status: Status; steps: Step[] }) {
  const step = steps.find((earlier) => !status.setup[earlier]);
  if (!step) return null;
  return (
    <Notice tone="plain">
      Do the step <a href={linkTo("setup", step)}>{titleOf(step)}</a> first.
    </Notice>
  );
}
