import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { encode } from "uqr";

import { request } from "../api/client";
import type { Pairing } from "../api/setup";
import { useAction } from "../hooks/use_action";
import { useFetched } from "../hooks/use_fetched";
import { Button, SelectField } from "../widgets/controls";
import { Failure, Notice } from "../widgets/notice";

// A browser sends a fragment neither in a request nor as a Referer.
const linkWith = (origin: string, code: string) => `${origin}/?camera#${code}`;

// This page's own comes first, as it is known to work from another machine, perhaps through a proxy.
function phoneOrigins({ origins }: Pairing) {
  const isRemote = location.protocol === "https:" && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return [...new Set([...(isRemote ? [location.origin] : []), ...origins])];
}

function QrCode({ text }: { text: string }) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { ecc: "M", border: 4 });
    return { size, path: data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))) };
  }, [text]);
  return (
    <svg role="img" aria-label="QR code" viewBox={`0 0 ${size} ${size}`} shape-rendering="crispEdges">
      <path d={path.join("")} />
    </svg>
  );
}

function Invitation({ pairing, code }: { pairing: Pairing; code: string }) {
  const origins = phoneOrigins(pairing);
  const [chosen, choose] = useState("");
  const origin = origins.includes(chosen) ? chosen : origins[0];
  // A proxy has a port and a certificate of its own.
  const isDirect = origin && pairing.origins.some((own) => new URL(own).port === new URL(origin).port);
  return (
    <div class="pairing">
      {origin && <QrCode text={linkWith(origin, code)} />}
      <div class="stack">
        {origin ? (
          <p>
            Scan this with a phone on the same network, or open <code>{linkWith(origin, code)}</code>
          </p>
        ) : (
          <Notice tone="plain">
            No phone can reach this console by HTTPS. For that, set <code>listen = "0.0.0.0:8470"</code> and a{" "}
            <code>token</code> under <code>[console]</code> in the set-up's file, and start the server again. Behind a
            proxy, open this page through it.
          </Notice>
        )}
        {origin && origins.length > 1 && (
          <SelectField label="Address" value={origin} onValue={choose} choices={origins.map((it) => [it, it])} />
        )}
        {isDirect && (
          <small>
            If the phone warns of the certificate, go on only if its SHA-256 fingerprint is{" "}
            <code>{pairing.fingerprint}</code>
          </small>
        )}
        <p>
          <a href={linkWith(location.origin, code)} target="_blank" rel="noopener">
            Use this browser's camera
          </a>
        </p>
        <small>The code works once, for the next {Math.ceil((pairing.expires_in ?? 0) / 60)} min.</small>
      </div>
    </div>
  );
}

function Paired({ pairing }: { pairing: Pairing }) {
  const { is_sending, untimely, bad_batches } = pairing;
  return (
    <>
      <Notice tone={is_sending ? "good" : "warning"}>
        {is_sending ? "A paired browser is sending." : "The paired browser is silent. Open its page, or pair again."}
      </Notice>
      {untimely + bad_batches > 0 && (
        <small>
          Pictures that came too late: {untimely}. Unreadable batches: {bad_batches}.
        </small>
      )}
    </>
  );
}

// The code for a camera whose source is a browser and, once one has taken it, the picture.
export function PairingPanel({ camera, picture }: { camera: number; picture: ComponentChildren }) {
  const path = `/api/pairing?camera=${camera}`;
  const { value: pairing, error, refresh } = useFetched<Pairing>(path, { everyMs: () => 500 });
  const action = useAction();
  const makeCode = () => action.run(async () => refresh(await request<Pairing>("POST", path)));
  // Only on arriving, so that a code expires on a console that is left open.
  useEffect(() => {
    if (pairing && !pairing.is_paired && !pairing.code) makeCode();
  }, [pairing === undefined]);
  return (
    <div class="stack">
      {pairing?.is_paired && picture}
      <div class="panel stack">
        {pairing?.code && <Invitation pairing={pairing} code={pairing.code} />}
        {pairing?.is_paired && <Paired pairing={pairing} />}
        <Failure error={action.error ?? error} />
        <div class="row">
          <Button onClick={makeCode} isBusy={action.isBusy}>
            {pairing?.is_paired ? "Unpair it, and make a new code" : "Make a new code"}
          </Button>
        </div>
      </div>
    </div>
  );
}
