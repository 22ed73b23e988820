export type Fact = [label: string, value: string, detail?: string];

export function Facts({ facts, class: names = "" }: { facts: Fact[]; class?: string }) {
  return (
    <dl class={`facts ${names}`}>
      {facts.map(([label, value, detail], index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>
            {value}
            {detail && <small> {detail}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
