import { bytes, clock } from "../format";
import { linkTo } from "../shell/route";
import { Field, TextField } from "../widgets/controls";
import { RecordButton } from "./record_button";
import type { Recorder } from "./use_recorder";

export function RecordPanel({ recorder }: { recorder: Recorder }) {
  const { recording, isRecording } = recorder;
  // Enter and Escape leave a field, after which R is the shortcut again.
  const leave = (event: KeyboardEvent) => {
    const isDone = event.key === "Escape" || (event.key === "Enter" && event.target instanceof HTMLInputElement);
    if (isDone && !event.isComposing) (event.target as HTMLElement).blur();
  };
  return (
    <section class={`panel recorder ${isRecording ? "on" : ""}`} aria-label="Recorder" onKeyDown={leave}>
      <RecordButton recorder={recorder} />
      <div class="elapsed">
        <span role="timer" aria-label="Elapsed time">
          {clock(recording.elapsed)}
        </span>
        <small>
          {recording.state === "idle" && recording.take ? (
            <a href={linkTo("takes", recording.take)}>Open {recording.take}</a>
          ) : recording.state === "idle" ? (
            "Not recording"
          ) : (
            `Recording, ${bytes(recording.bytes)}`
          )}
        </small>
      </div>
      <div class="slate">
        <TextField
          label="Name"
          placeholder="take"
          readOnly={isRecording}
          value={recorder.name}
          onValue={recorder.setName}
        />
        <Field label="Notes">
          {(ties) => (
            <textarea
              rows={2}
              value={recorder.notes}
              onInput={(event) => recorder.setNotes(event.currentTarget.value)}
              {...ties}
            />
          )}
        </Field>
      </div>
    </section>
  );
}
