// Lives above the tabs, so that the key works in all of them, and a name that was typed outlasts a visit to another.
import { useEffect, useState } from "preact/hooks";

import { request } from "../api/client";
import { cutToBytes, NAME_BYTES, NOTES_BYTES } from "../api/limits";
import type { Recording } from "../api/status";
import { useAction } from "../hooks/use_action";
import { useKeys } from "../hooks/use_keys";

const TYPING_PAUSE_MS = 200;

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
    action.run(() => request("POST", `/api/recording/${isRecording ? "stop" : "start"}`, body));
  };
  useKeys({ r: (event) => event.repeat || toggle() });

  // Something else may stop the take, so notes are sent as they are typed. A failure shows when this page stops it.
  useEffect(() => {
    if (!isRecording || notes === null) return;
    const send = () => void request("PUT", "/api/recording/notes", { notes }).catch(() => {});
    const timer = setTimeout(send, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [isRecording, notes]);

  useEffect(() => {
    document.title = isRecording ? "● Recording – Driftless" : "Driftless";
    return isRecording ? () => setNotes(null) : undefined;
  }, [isRecording]);

  return {
    recording,
    isRecording,
    isReady,
    verb: { idle: "Record", recording: "Stop", closing: "Saving…" }[recording.state],
    name: isRecording ? recording.name : name,
    notes: notes ?? (isRecording ? recording.notes : ""),
    error: action.error ?? recording.error,
    setName: (text: string) => setName(cutToBytes(text, NAME_BYTES)),
    setNotes: (text: string) => setNotes(cutToBytes(text, NOTES_BYTES)),
    toggle,
  };
}
