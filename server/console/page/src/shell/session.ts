// The cookie is hidden from scripts, so the page keeps its own note of having signed in.
import { request } from "../api/client";

const KEY = "is_signed_in";

export const isSignedIn = () => localStorage.getItem(KEY) !== null;

export async function signIn(token: string) {
  await request("POST", "/api/session", { token });
  localStorage.setItem(KEY, "");
}

export async function signOut() {
  await request("DELETE", "/api/session");
  localStorage.removeItem(KEY);
  location.reload();
}
