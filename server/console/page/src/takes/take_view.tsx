import type { Take } from "../api/takes";
import { bytes, clock, counted, dateAndTime } from "../format";
import { Failure, Warnings } from "../widgets/notice";
import { CharacterPanel } from "./character_panel";
import { Downloads } from "./downloads";
import { Findings } from "./findings";
import { Player } from "./player";
import { Processing } from "./processing";
import { useCasting } from "./use_casting";

export function TakeView({ take, onChange }: { take: Take; onChange: (take: Take) => void }) {
  const isReadable = take.is_read && !take.is_recording && !take.error;
  const casting = useCasting();
  const facts = [
    take.name && take.id,
    dateAndTime(take.started),
    clock(take.duration),
    take.actors.join(", "),
    counted(take.camera_frames, "frame"),
    bytes(take.bytes),
  ];
  return (
    <article class="take">
      <header>
        <h2>{take.name || take.id}</h2>
        <p class="dim">{take.is_read ? facts.filter(Boolean).join(" · ") : "Reading…"}</p>
        {take.notes && <p class="notes">{take.notes}</p>}
        <Failure error={take.error} />
        <Warnings sentences={take.losses} />
      </header>
      {isReadable && <Player take={take} casting={casting} />}
      {take.is_recording && <p class="panel empty">This take is being recorded. Stop it to play it.</p>}
      <div class="results">
        {isReadable && <Processing take={take} onChange={onChange} />}
        <CharacterPanel take={take} casting={casting} />
        {!take.is_recording && <Downloads take={take} />}
        <Findings take={take} />
      </div>
    </article>
  );
}
