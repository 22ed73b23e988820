// Usage: node film.js LINK CLIP.y4m WIDTHxHEIGHTxRATE SECONDS
// Opens a pairing link in Chromium, with the clip as its camera. Prints a line when the clip has played for so many
// seconds, and ends with its standard input. tests/server/live/process_live.py uses it.
import { once } from "node:events";
import { argv, stdin } from "node:process";

import { chromium } from "@playwright/test";

import config from "./playwright.config.js";
import { withCamera } from "./support/fake_camera.js";

const [link, clip, mode, seconds] = argv.slice(2);

const browser = await chromium.launch(withCamera(config.use.launchOptions, clip));
// Small, as the preview is drawn in software.
const page = await browser.newPage({ viewport: { width: 200, height: 200 } });
await page.addInitScript((mode) => localStorage.setItem("camera_0_wishes", JSON.stringify({ mode })), mode);
await page.goto(link, { waitUntil: "commit" });
await page.getByLabel("Preview").waitFor();
await page.waitForFunction(
  (frames) => document.querySelector("video").srcObject?.getVideoTracks()[0].stats.totalFrames > frames,
  seconds * mode.split("x")[2],
  { polling: 5 },
);
console.log("Begun");
await once(stdin.resume(), "end");
console.error("The browser's page said:", (await page.locator(".facts").innerText()).replaceAll("\n", " "));
await browser.close();
