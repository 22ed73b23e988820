import { Button } from "../widgets/controls";
import type { Recorder } from "./use_recorder";

export function RecordButton({ recorder }: { recorder: Recorder }) {
  return (
    <Button
      kind={`record ${recorder.isRecording ? "on" : ""}`}
      aria-keyshortcuts="R"
      isBarred={!recorder.isReady}
      onClick={recorder.toggle}
    >
      {recorder.verb}
      <kbd aria-hidden>R</kbd>
    </Button>
  );
}
