export type LegendEntry = [title: string, color: string, shape: "line" | "area" | "dot"];

export function Legend({ entries }: { entries: LegendEntry[] }) {
  if (entries.length === 0) return null;
  return (
    <ul class="legend" aria-label="Legend">
      {entries.map(([title, color, shape]) => (
        <li key={title}>
          <i class={shape} style={{ color }} />
          {title}
        </li>
      ))}
    </ul>
  );
}
