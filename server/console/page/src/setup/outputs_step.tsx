import { useState } from "preact/hooks";

import type { ConfigFile, Protocol, Protocols } from "../api/setup";
import type { Output, Status } from "../api/status";
import { counted } from "../format";
import { useFetched } from "../hooks/use_fetched";
import { type Choice, NumberField, SelectField, TextField } from "../widgets/controls";
import { Badge, Failure } from "../widgets/notice";
import { AddLink, joinAddress, LinkItem, Reach, useProtocol } from "./links";
import type { StepProps } from "./steps";

// But for UDP, the value is the host to listen on.
const WAYS: Choice[] = [
  ["udp", "Send UDP"],
  ["127.0.0.1", "Serve TCP to the server's computer"],
  ["0.0.0.0", "Serve TCP to anyone on the network"],
];

function AddOutput({ protocols, status }: { protocols: Protocol[]; status: Status }) {
  const { protocol, has_tcp, port, setPort, field } = useProtocol(protocols);
  const [chosenWay, setWay] = useState("udp");
  const [host, setHost] = useState("127.0.0.1");
  const [actor, setActor] = useState("");

  const way = has_tcp ? chosenWay : "udp";
  const address = way === "udp" ? { send_to: joinAddress(host.trim(), port) } : { listen: joinAddress(way, port) };
  const actors: Choice[] = [
    ["", protocol === "vmc" ? "The first" : "All"],
    ...status.actors.map(({ name }): Choice => [name, name]),
  ];
  return (
    <AddLink
      side="output"
      isFirst={status.outputs.length === 0}
      table={{ protocol, ...address, actor: actor || undefined }}
    >
      {field}
      {has_tcp && <SelectField label="Connection" value={way} onValue={setWay} choices={WAYS} />}
      {way === "udp" && <TextField label="The receiver's address" required value={host} onValue={setHost} />}
      <NumberField label="Port" min={1} max={65535} step={1} required value={port} onValue={setPort} />
      <SelectField label="Actor" value={actor} onValue={setActor} choices={actors} />
    </AddLink>
  );
}

function OutputBadge({ output }: { output: Output }) {
  if (output.listens)
    return <Badge tone={output.clients ? "good" : "plain"}>{counted(output.clients, "client")}</Badge>;
  return <Badge tone={output.sent ? "good" : "plain"}>UDP</Badge>;
}

export function OutputsStep({ status }: StepProps) {
  const { value: protocols, error } = useFetched<Protocols>("/api/protocols");
  const tables = useFetched<ConfigFile>("/api/config", { key: status.run }).value?.config.output;
  return (
    <div class="with-list">
      {protocols ? <AddOutput protocols={protocols.outputs} status={status} /> : <Failure error={error} />}
      <ul class="stack" aria-label="Outputs">
        {status.outputs.map((output, index) => (
          <LinkItem
            key={`${index} ${output.address}`}
            side="output"
            index={index}
            link={output}
            badge={<OutputBadge output={output} />}
          >
            <p>
              {output.listens ? "Receivers connect to " : "Sends to "}
              <Reach address={output.address} hosts={protocols?.addresses ?? []} />
              {tables?.[index]?.actor && `, only ${tables[index].actor}`}
            </p>
            <p class="dim">
              {counted(output.sent, "pose")} sent, {output.lost} lost
            </p>
          </LinkItem>
        ))}
        {status.outputs.length === 0 && <li class="panel empty">No output has been added yet.</li>}
      </ul>
    </div>
  );
}
