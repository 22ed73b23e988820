import type { Status } from "../api/status";
import { bytes, counted, hertz, NONE } from "../format";
import { type Fact, Facts } from "../widgets/facts";

const total = <Key extends string>(items: Record<Key, number>[], key: Key) =>
  items.reduce((sum, item) => sum + item[key], 0);
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const milliseconds = (ms: number) => `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;

export function Health({ status }: { status: Status }) {
  const { camera, suits, outputs, latency, backend, disk } = status;
  const damage = camera?.damaged ? `, ${camera.damaged} damaged` : "";
  // As "CPU (AVX2), because there is no NVIDIA GPU". The reason is in the log, and a trouble if the GPU has failed.
  const [, processor = NONE, kind] = /^(\w+) \((.*?)\)/.exec(backend ?? "") ?? [];
  const facts: Fact[] = [
    camera ? ["Camera", `${camera.rate.toFixed(0)} fps`, `${camera.dropped} dropped${damage}`] : ["Camera", NONE],
    ["Suits", hertz(total(suits, "rate")), `${total(suits, "refused")} refused`],
    latency
      ? ["Latency", milliseconds(latency.median_ms), `99 % in ${milliseconds(latency.p99_ms)}`]
      : ["Latency", NONE],
    ["Poses sent", compact.format(total(outputs, "sent")), `${total(outputs, "lost")} lost`],
    ["Clients", String(total(outputs, "clients")), `on ${counted(outputs.length, "output")}`],
    ["Back end", processor, kind],
    disk.free_bytes === null ? ["Disk", NONE] : ["Disk", bytes(disk.free_bytes), "free"],
  ];
  return (
    <section class="panel health" aria-label="Health">
      <Facts facts={facts} />
    </section>
  );
}
