import { useState } from "preact/hooks";

import { request } from "../api/client";
import { cutToBytes, NAME_BYTES } from "../api/limits";
import type { Actor } from "../api/status";
import { actorColor } from "../colors";
import { counted, metres } from "../format";
import { useAction } from "../hooks/use_action";
import { linkTo } from "../shell/route";
import { Button, Form, NumberField, TextField } from "../widgets/controls";
import { Badge, Failure } from "../widgets/notice";
import type { StepProps } from "./steps";

function ActorForm({ actor }: { actor: Actor }) {
  const savedHeight = actor.is_height_given ? String(Number(actor.height.toFixed(3))) : "";
  const [name, setName] = useState(actor.name);
  const [height, setHeight] = useState(savedHeight);
  const action = useAction();
  // A height that is left alone must not replace the one saved under the new name.
  const isMeasured = Number(height) !== Number(savedHeight);
  const body = { name: name.trim(), ...(isMeasured && { height: height ? Number(height) : null }) };
  const isChanged = body.name !== actor.name || isMeasured;
  return (
    <Form
      class="panel stack actor-form"
      label={actor.name}
      onSubmit={() => action.run(() => request("PUT", `/api/actors/${actor.id}`, body))}
    >
      <div class="row">
        <h3>
          <i style={{ background: actorColor(actor.id) }} />
          {actor.name}
        </h3>
        {actor.is_height_given ? (
          <Badge tone="good">{metres(actor.height)}</Badge>
        ) : (
          <Badge tone="warning">No height given</Badge>
        )}
      </div>
      <small>
        Suit {actor.suit + 1}, from {actor.sender}, {counted(actor.joints, "joint")}
      </small>
      <TextField label="Name" required value={name} onValue={(text) => setName(cutToBytes(text, NAME_BYTES))} />
      <NumberField
        label="Height in metres"
        hint={actor.is_height_given ? undefined : `Until it is given, the suit's ${metres(actor.height)} is used.`}
        min={0.8}
        max={2.6}
        value={height}
        onValue={setHeight}
      />
      <Failure error={action.error} />
      <Button type="submit" kind={isChanged ? "primary" : ""} isBusy={action.isBusy}>
        Save
      </Button>
    </Form>
  );
}

export function ActorsStep({ status }: StepProps) {
  if (status.actors.length === 0) {
    return (
      <p class="panel empty">
        <span>
          Actors appear here once their <a href={linkTo("setup", "suits")}>suits</a> are sending.
        </span>
      </p>
    );
  }
  // By name, as a change of the set-up may give the ids out in another order.
  return (
    <div class="cards">
      {status.actors.map((actor) => (
        <ActorForm key={actor.name} actor={actor} />
      ))}
    </div>
  );
}
