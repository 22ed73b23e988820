import type { Actor } from "../api/status";
import { actorColor } from "../colors";
import { hertz, percent, radius } from "../format";
import { TRACKING_STATES } from "../widgets/tracking_states";

function details({ state, agreement, camera_delay, rate, out_of_order }: Actor) {
  if (state !== "tracking") return TRACKING_STATES[state].meaning;
  return [
    hertz(rate),
    agreement !== null && `fit ${percent(agreement)}`,
    camera_delay !== null && `camera delay ${(1000 * camera_delay).toFixed(0)} ms`,
    out_of_order > 0 && `${out_of_order} out of order`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function ActorCard({ actor }: { actor: Actor }) {
  const { title, tone } = TRACKING_STATES[actor.state];
  const hasRadius = actor.uncertainty !== null && actor.state !== "silent";
  return (
    <li class={`panel actor ${tone}`}>
      <h3>
        <i style={{ background: actorColor(actor.id) }} />
        {actor.name}
      </h3>
      <p class="state">
        <strong role="status">{title}</strong>{" "}
        {hasRadius && <span title="The hips are within this, with 95 %">{radius(actor.uncertainty!)}</span>}
      </p>
      <small>{details(actor)}</small>
    </li>
  );
}

export function ActorCards({ actors }: { actors: Actor[] }) {
  return (
    <ul class={`actors ${actors.length > 2 ? "many" : ""}`} aria-label="Actors">
      {actors.map((actor) => (
        <ActorCard key={actor.id} actor={actor} />
      ))}
      {actors.length === 0 && <li class="panel empty">No suit is sending yet.</li>}
    </ul>
  );
}
