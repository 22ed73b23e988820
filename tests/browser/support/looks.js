// Ways to look at the page, and to use it.
import { readFile } from "node:fs/promises";

export const TEAL = [0x5c, 0xd6, 0xc0];
export const AMBER = [0xf2, 0xb1, 0x55];

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const tab = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name });
export const step = (page, name) => page.getByRole("navigation", { name: "Steps" }).getByRole("link", { name });
export const connection = (page) => page.getByRole("status", { name: "Connection" });
export const picture = (page) => page.getByRole("img", { name: "Camera picture" });
export const stage = (page) => page.getByRole("img", { name: "3D stage" });

// A canvas as the operator sees it, without the buttons at its top and the legend at its bottom.
export async function photograph(canvas) {
  await canvas.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await canvas.boundingBox();
  return canvas.page().screenshot({ clip: { x, y: y + 48, width, height: height - 48 - 40 } });
}

// How many of its pixels have about this hue, however they are lit. Greys have none.
export async function countPixels(canvas, color) {
  const png = (await photograph(canvas)).toString("base64");
  return canvas.page().evaluate(
    async ({ png, color }) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
      const chroma = (r, g, b) => [r - (g + b) / 2, 0.866 * (g - b)];
      const [u, v] = chroma(...color);
      let count = 0;
      for (let i = 0; i < data.length; i += 4) {
        const [x, y] = chroma(data[i], data[i + 1], data[i + 2]);
        const strength = Math.hypot(x, y);
        if (strength > 45 && x * u + y * v > 0.97 * strength * Math.hypot(u, v)) count++;
      }
      return count;
    },
    { png, color },
  );
}

export async function download(link) {
  const [file] = await Promise.all([link.page().waitForEvent("download"), link.click()]);
  return { name: file.suggestedFilename(), content: await readFile(await file.path()) };
}

// Presses Tab, round the page if need be, until `target` has the focus.
export async function tabTo(target) {
  await target.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press("Tab");
  }
  throw new Error(`The Tab key does not reach ${target}.`);
}
