import { useState } from "preact/hooks";

import { type CameraChoice, type Config, type ConfigFile, patchConfig } from "../api/setup";
import type { Camera } from "../api/status";
import { useAction } from "../hooks/use_action";
import { useFetched } from "../hooks/use_fetched";
import { Picture } from "../picture/picture";
import { Button, type Choice, Form, NumberField, SelectField, TextField } from "../widgets/controls";
import { Failure, Notice } from "../widgets/notice";
import type { StepProps } from "./steps";

// These describe one camera, and another may refuse them.
const OWN_KEYS = ["size", "rate", "format", "exposure", "gain", "focus", "white_balance", "loop"];

const isUrl = (source: string) => source.includes("://");

function sizeChoices(modes: string[], current = ""): Choice[] {
  const sizes = new Set([...modes.flatMap((mode) => /\d+x\d+/.exec(mode) ?? []), current]);
  sizes.delete("");
  return [["", "Automatic"], ...[...sizes].map((size): Choice => [size, size.replace("x", " × ")])];
}

interface FormProps {
  cameras: CameraChoice[];
  saved: Config["camera"];
  isCalibrated: boolean;
  onLookAgain: () => void;
}

function CameraForm({ cameras, saved, isCalibrated, onLookAgain }: FormProps) {
  const savedSource = saved?.source ?? "";
  // The empty choice stands for the URL.
  const [choice, setChoice] = useState(isUrl(savedSource) ? "" : savedSource || (cameras[0]?.source ?? ""));
  const [url, setUrl] = useState(isUrl(savedSource) ? savedSource : "");
  const [size, setSize] = useState(saved?.size ?? "");
  const [delay, setDelay] = useState(String(saved?.delay ?? ""));
  const [firstSource] = useState(savedSource);
  const action = useAction();

  const source = choice || url.trim();
  const device = cameras.find((camera) => camera.source === choice);
  const choices = cameras.map(({ source, name }): Choice => [source, name === source ? name : `${name} (${source})`]);
  if (choice && !device) choices.push([choice, choice]);
  const sizes = sizeChoices(device?.modes ?? [], size);

  const save = () => {
    const isOther = source !== savedSource;
    const cleared = Object.fromEntries((isOther ? OWN_KEYS : []).map((key) => [key, null]));
    // A video stands in for a camera, which does not end.
    const loop = isOther && !isUrl(source) && !source.startsWith("/dev/") ? { loop: true } : {};
    const camera = { ...cleared, ...loop, source, size: size || null, delay: delay ? Number(delay) : null };
    action.run(() => patchConfig({ camera }));
  };
  const choose = (value: string) => {
    setChoice(value);
    setSize("");
  };
  return (
    <Form onSubmit={save}>
      <SelectField label="Source" value={choice} onValue={choose} choices={[...choices, ["", "Network camera"]]} />
      {!choice && (
        <TextField
          label="URL"
          hint="RTSP or HTTP, with any password as user:password@host."
          placeholder="rtsp://192.168.1.30/stream"
          required
          value={url}
          onValue={setUrl}
        />
      )}
      {sizes.length > 1 && <SelectField label="Picture size" value={size} onValue={setSize} choices={sizes} />}
      <NumberField label="Delay behind the suits in seconds" placeholder="Optional" value={delay} onValue={setDelay} />
      {isCalibrated && firstSource && source !== firstSource && (
        <Notice tone="warning">
          The calibration is of the last camera. Unless this is the same one, repeat Lens, Floor and Empty stage.
        </Notice>
      )}
      {device?.error && <Notice tone="warning">{device.error}</Notice>}
      <Failure error={action.error} />
      <div class="row">
        <Button type="submit" kind={source === savedSource && saved ? "" : "primary"} isBusy={action.isBusy}>
          Use this camera
        </Button>
        <Button onClick={onLookAgain}>Look again</Button>
      </div>
    </Form>
  );
}

function InUse({ camera }: { camera: Camera | null }) {
  if (!camera?.is_connected || !camera.size) return null;
  return (
    <Notice tone="good">
      In use: {camera.source}, at {camera.size.join(" × ")}.
    </Notice>
  );
}

export function CameraStep({ status }: StepProps) {
  const found = useFetched<{ cameras: CameraChoice[] }>("/api/cameras");
  const file = useFetched<ConfigFile>("/api/config", { key: status.run });
  return (
    <div class="with-picture">
      <div class="panel stack">
        {found.value && file.value ? (
          <CameraForm
            cameras={found.value.cameras}
            saved={file.value.config.camera}
            isCalibrated={status.setup.lens}
            onLookAgain={() => found.refresh()}
          />
        ) : (
          <p class="dim">Looking for cameras…</p>
        )}
        <Failure error={found.error ?? file.error} />
        <InUse camera={status.camera} />
        {file.value && <small class="path">The set-up is saved in {file.value.file}</small>}
      </div>
      <Picture camera={status.camera} />
    </div>
  );
}
