import { type Take, takePath } from "../api/takes";
import { bytes } from "../format";

const FORMATS: Record<string, string> = { mcap: "The take (MCAP)", bvh: "BVH", glb: "glTF", fbx: "FBX", csv: "CSV" };

export function Downloads({ take }: { take: Take }) {
  if (take.files.length === 0) return null;
  return (
    <section class="panel" aria-label="Downloads">
      <h3>Download</h3>
      <ul class="files">
        {take.files.map(({ name, format, actor, bytes: size }) => (
          <li key={name}>
            <a href={takePath(take, "files", name)} download={name} title={name}>
              {FORMATS[format] ?? format}
              {actor !== null && take.actors.length > 1 && ` of ${actor}`}
            </a>
            <small>{bytes(size)}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
