import type { Status } from "../api/status";
import { isProcessing, type Take } from "../api/takes";
import { useFetched } from "../hooks/use_fetched";
import { Redirect } from "../shell/redirect";
import { linkTo } from "../shell/route";
import { Failure } from "../widgets/notice";
import { TakeList } from "./take_list";
import { TakeView } from "./take_view";

const isChanging = (take: Take) => isProcessing(take) || !(take.is_read || take.is_recording);

export function Takes({ status, id }: { status: Status; id?: string }) {
  const { run, recording, disk } = status;
  const { value, error, refresh } = useFetched<{ takes: Take[] }>("/api/takes", {
    key: `${run} ${recording.state} ${recording.take}`,
    everyMs: ({ takes }) => (takes.some(isChanging) ? 500 : 3000),
  });
  if (!value) return error ? <Failure error={error} /> : <p class="dim">Reading the takes…</p>;

  const { takes } = value;
  const [newest] = takes;
  if (!newest) {
    return (
      <div class="panel empty tall">
        <h2>No takes yet</h2>
        <p>
          Press <kbd>R</kbd> to record one. They are kept in <span class="path">{disk.folder}</span>
        </p>
      </div>
    );
  }
  const take = takes.find((other) => other.id === id);
  const replace = (changed: Take) => refresh({ takes: takes.map((old) => (old.id === changed.id ? changed : old)) });
  return (
    <div class="takes">
      <TakeList takes={takes} current={id} />
      {!id && <Redirect to={linkTo("takes", newest.id)} />}
      {take && <TakeView key={take.id} take={take} onChange={replace} />}
      {id && !take && <p class="panel empty">There is no take {id}.</p>}
    </div>
  );
}
