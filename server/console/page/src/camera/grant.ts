import { request } from "../api/client";

// The right to send one camera's pictures.
export interface Grant {
  camera: number;
  credential: string;
}

const keyOf = (camera: number) => `camera_${camera}_credential`;

// For the code in the address, or else the one that was kept. The address then names the camera in place of the code.
export async function findGrant(): Promise<Grant> {
  const code = location.hash.slice(1);
  if (code) {
    const grant = await request<Grant>("POST", "/api/phone/pair", { code });
    localStorage.setItem(keyOf(grant.camera), grant.credential);
    history.replaceState(null, "", `${location.pathname}?camera=${grant.camera}`);
    return grant;
  }
  const camera = Number(new URLSearchParams(location.search).get("camera"));
  const credential = localStorage.getItem(keyOf(camera));
  if (!credential) throw new Error("This browser is not paired. Scan the code in the console, under Camera.");
  return { camera, credential };
}
