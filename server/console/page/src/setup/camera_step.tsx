import { useContext, useState } from "preact/hooks";

import type { CameraChoice, CameraTable, ConfigFile, Table } from "../api/setup";
import { BROWSER_SOURCE, cameraTables, editList, patchConfig } from "../api/setup";
import type { Camera } from "../api/status";
import { useAction } from "../hooks/use_action";
import { useFetched } from "../hooks/use_fetched";
import { Picture } from "../picture/picture";
import { ChosenCamera } from "../shell/cameras";
import { Button, type Choice, Form, NumberField, SelectField, TextField } from "../widgets/controls";
import { Failure, Notice } from "../widgets/notice";
import { PairingPanel } from "./pairing_panel";
import type { StepProps } from "./steps";

// These describe one camera, and another may refuse them.
const OWN_KEYS = ["size", "rate", "format", "exposure", "gain", "focus", "white_balance", "loop"];

const isUrl = (source: string) => source.includes("://");
const isVideo = (source: string) => !isUrl(source) && !source.startsWith("/dev/") && source !== BROWSER_SOURCE;

function sizeChoices(modes: string[], current = ""): Choice[] {
  const sizes = new Set([...modes.flatMap((mode) => /\d+x\d+/.exec(mode) ?? []), current]);
  sizes.delete("");
  return [["", "Automatic"], ...[...sizes].map((size): Choice => [size, size.replace("x", " × ")])];
}

interface FormProps {
  cameras: CameraChoice[];
  tables: CameraTable[];
  isCalibrated: boolean;
  onLookAgain: () => void;
}

function CameraForm({ cameras, tables, isCalibrated, onLookAgain }: FormProps) {
  const { index, choose: chooseCamera } = useContext(ChosenCamera);
  const saved = tables[index];
  const unused = cameras.find(({ source }) => tables.every((table) => table.source !== source));
  const savedSource = saved?.source ?? "";
  // The empty choice stands for the URL.
  const [choice, setChoice] = useState(isUrl(savedSource) ? "" : savedSource || (unused?.source ?? ""));
  const [url, setUrl] = useState(isUrl(savedSource) ? savedSource : "");
  const [size, setSize] = useState(saved?.size ?? "");
  const [delay, setDelay] = useState(String(saved?.delay ?? ""));
  const [firstSource] = useState(savedSource);
  const action = useAction();

  const source = choice || url.trim();
  const device = cameras.find((camera) => camera.source === choice);
  const choices = cameras.map(({ source, name }): Choice => [source, name === source ? name : `${name} (${source})`]);
  choices.push([BROWSER_SOURCE, "A phone or this computer's browser"]);
  if (choice && choice !== BROWSER_SOURCE && !device) choices.push([choice, choice]);
  const sizes = sizeChoices(device?.modes ?? [], size);

  const save = () => {
    const isOther = source !== savedSource;
    const cleared = Object.fromEntries((isOther ? OWN_KEYS : []).map((key) => [key, null]));
    // A video stands in for a camera, which does not end.
    const loop = isOther && isVideo(source) ? { loop: true } : {};
    const camera = { ...cleared, ...loop, source, size: size || null, delay: delay ? Number(delay) : null };
    const put = (all: Table[]) => Object.assign([...all], { [index]: { ...all[index], ...camera } });
    action.run(() => (index === 0 ? patchConfig({ camera }) : editList("camera", put)));
  };
  const remove = () =>
    action.run(async () => {
      await editList("camera", (all) => all.slice(0, index));
      chooseCamera(index - 1);
    });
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
          The calibration is of the last camera. Unless this is the same one, calibrate it again under Floor.
        </Notice>
      )}
      {device?.error && <Notice tone="warning">{device.error}</Notice>}
      <Failure error={action.error} />
      <div class="row">
        <Button type="submit" kind={source === savedSource && saved ? "" : "primary"} isBusy={action.isBusy}>
          Use this camera
        </Button>
        <Button onClick={onLookAgain}>Look again</Button>
        {/* Only the last, as each has the calibration of its place in the list. */}
        {index > 0 && index === tables.length - 1 && <Button onClick={remove}>Remove this camera</Button>}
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
  const { index } = useContext(ChosenCamera);
  const isBrowser = file.value && cameraTables(file.value.config)[index]?.source === BROWSER_SOURCE;
  return (
    <div class="with-picture">
      <div class="panel stack">
        {found.value && file.value ? (
          <CameraForm
            cameras={found.value.cameras}
            tables={cameraTables(file.value.config)}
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
      {isBrowser ? (
        <PairingPanel camera={index} picture={<Picture camera={status.camera} />} />
      ) : (
        <Picture camera={status.camera} />
      )}
    </div>
  );
}
