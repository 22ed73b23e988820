import type { Take } from "../api/takes";
import { type Fact, Facts } from "../widgets/facts";

export function Findings({ take: { findings } }: { take: Take }) {
  if (findings.length === 0) return null;
  const subjects = [...new Set(findings.map(({ actor }) => actor))];
  const about = (subject: string | null) =>
    findings.filter(({ actor }) => actor === subject).map(({ label, text }): Fact => [label, text]);
  return (
    <section class="panel findings" aria-label="Findings">
      {subjects.map((subject) => (
        <div key={subject}>
          <h3>{subject ?? "Footage"}</h3>
          <Facts class="listed" facts={about(subject)} />
        </div>
      ))}
    </section>
  );
}
