import { useState } from "preact/hooks";

import { isProcessing, type Take } from "../api/takes";
import { clock, dateAndTime, percent } from "../format";
import { linkTo } from "../shell/route";
import { Badge } from "../widgets/notice";

// Fewer than this are found by eye.
const SEARCH_FROM = 8;

function TakeBadge({ take }: { take: Take }) {
  const { job } = take;
  if (take.is_recording) return <Badge tone="error">Recording</Badge>;
  if (take.error) return <Badge tone="error">Unreadable</Badge>;
  if (job && isProcessing(take)) {
    return <Badge tone="warning">{job.state === "queued" ? "Queued" : percent(job.progress)}</Badge>;
  }
  if (job?.state === "failed") return <Badge tone="error">Failed</Badge>;
  return take.is_solved ? <Badge tone="good">Solved</Badge> : null;
}

const mentions = ({ id, name, notes, actors }: Take, words: string) =>
  [id, name, notes, ...actors].join("\n").toLowerCase().includes(words.trim().toLowerCase());

export function TakeList({ takes, current }: { takes: Take[]; current?: string }) {
  const [search, setSearch] = useState("");
  const found = takes.filter((take) => mentions(take, search));
  return (
    <nav class="take-list" aria-label="Takes">
      {(takes.length >= SEARCH_FROM || search) && (
        <input
          type="search"
          aria-label="Search the takes"
          placeholder="Search"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {found.map((take) => (
        <a key={take.id} href={linkTo("takes", take.id)} aria-current={take.id === current ? "page" : undefined}>
          <span class="row">
            <strong>{take.id}</strong> <TakeBadge take={take} />
          </span>
          <small>
            {dateAndTime(take.started)} · {take.is_read ? clock(take.duration) : "…"}
          </small>
        </a>
      ))}
      {found.length === 0 && <p class="dim">No take matches.</p>}
    </nav>
  );
}
