// Lives above the tabs, so that the key works in all of them, and a name that was typed outlasts a visit to another.
import { useEffect, useState } from "preact/hooks";

import { request } from "../api/client";
import type { Recording } from "../api/status";
import { useAction } from "../hooks/use_action";
import { useKeys } from "../hooks/use_keys";

export type Recorder = ReturnType<typeof useRecorder>;

export function useRecorder(recording: Recording, isOnline: boolean) {
  const [name, setName] = useState("");
  // Null until they are typed in, so that stopping keeps the notes of a take that was started elsewhere.
  const [notes, setNotes] = useState<string | null>(null);
  const action = useAction();
  const isRecording = recording.state === "recording";
  const isReady = isOnline && recording.state !== "closing";

  const toggle = () => {
    if (!isReady) return;
    const body = { name: (!isRecording && name.trim()) || undefined, notes: notes ?? undefined };
    action.run(async () => {
      await request("POST", `/api/recording/${isRecording ? "stop" : "start"}`, body);
      if (isRecording) setNotes(null);
    });
  };
  useKeys({ r: (event) => event.repeat || toggle() });

  useEffect(() => {
    document.title = isRecording ? "● Recording – Driftless" : "Driftless";
  }, [isRecording]);

  return {
    recording,
    isRecording,
    isReady,
    verb: { idle: "Record", recording: "Stop", closing: "Saving…" }[recording.state],
    name: isRecording ? recording.name : name,
    notes: notes ?? (isRecording ? recording.notes : ""),
    error: action.error ?? recording.error,
    setName,
    setNotes,
    toggle,
  };
}
