import { request, send } from "../api/client";
import { isProcessing, type Take, takePath } from "../api/takes";
import { percent } from "../format";
import { useAction } from "../hooks/use_action";
import { Button, Meter } from "../widgets/controls";
import { Failure } from "../widgets/notice";

function summary({ job, is_solved }: Take) {
  if (job?.state === "cancelled") return "Reprocessing was cancelled.";
  return is_solved ? "Solved at full quality." : "Solve it at full quality for exports, your character and a report.";
}

export function Processing({ take, onChange }: { take: Take; onChange: (take: Take) => void }) {
  const action = useAction();
  const { job } = take;
  const isRunning = isProcessing(take);
  const toggle = () =>
    action.run(async () => {
      await send(isRunning ? "DELETE" : "POST", takePath(take, "process"));
      onChange(await request<Take>("GET", takePath(take)));
    });
  return (
    <section class="panel stack" aria-label="Processing">
      {job && isRunning ? (
        <Meter
          label={job.state === "queued" ? "Waiting for its turn" : job.task || "Starting"}
          share={job.progress}
          text={percent(job.progress)}
        />
      ) : (
        <p role="status">{summary(take)}</p>
      )}
      <Failure error={action.error ?? job?.error} />
      <div class="row">
        <Button kind={isRunning || take.is_solved ? "" : "primary"} isBusy={action.isBusy} onClick={toggle}>
          {isRunning ? "Cancel" : "Reprocess"}
        </Button>
        {take.has_report && (
          <a class="button" href={takePath(take, "report")} target="_blank">
            Report
          </a>
        )}
      </div>
    </section>
  );
}
