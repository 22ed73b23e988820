import type { ComponentChildren } from "preact";

export type Tone = "good" | "warning" | "error" | "plain";

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Failure({ error }: { error?: string | null }) {
  return error ? <Notice tone="error">{error}</Notice> : null;
}

export function Warnings({ sentences }: { sentences: string[] }) {
  return sentences.map((sentence) => (
    <Notice key={sentence} tone="warning">
      {sentence}
    </Notice>
  ));
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}
