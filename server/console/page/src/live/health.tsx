import type { Status } from "../api/status";
import { bytes, counted, hertz, NONE } from "../format";
import { type Fact, Facts } from "../widgets/facts";

const sum = <T,>(items: T[], part: (item: T) => number) => items.reduce((total, item) => total + part(item), 0);
const milliseconds = (ms: number) => `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;

export function Health({ status }: { status: Status }) {
  const { camera, suits, outputs, latency, backend, disk } = status;
  const damage = camera?.damaged ? `, ${camera.damaged} damaged` : "";
  // As "CPU (AVX2)".
  const [, processor = NONE, kind] = /^(.*?)(?: \((.*)\))?$/.exec(backend ?? NONE) ?? [];
  const facts: Fact[] = [
    camera ? ["Camera", `${camera.rate.toFixed(0)} fps`, `${camera.dropped} dropped${damage}`] : ["Camera", NONE],
    ["Suits", hertz(sum(suits, (suit) => suit.rate)), `${sum(suits, (suit) => suit.refused)} refused`],
    latency
      ? ["Latency", milliseconds(latency.median_ms), `99 % in ${milliseconds(latency.p99_ms)}`]
      : ["Latency", NONE],
    [
      "Outputs",
      `${sum(outputs, (output) => output.sent).toLocaleString("en")} sent`,
      `${counted(
        sum(outputs, (output) => output.clients),
        "client",
      )}, ${sum(outputs, (output) => output.lost)} lost`,
    ],
    ["Back end", processor, kind],
    disk.free_bytes === null ? ["Disk", NONE] : ["Disk", bytes(disk.free_bytes), "free"],
  ];
  return (
    <section class="panel health" aria-label="Health">
      <Facts facts={facts} />
    </section>
  );
}
