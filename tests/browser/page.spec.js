// What the page must do whatever the hardware.
import { expect, test } from "./support/fixtures.js";
import { freeUdpPort } from "./support/hardware.js";
import { button, field, step, tab, tabTo } from "./support/looks.js";

test("the keyboard alone sets up and records", async ({ page, server }) => {
  const { keyboard } = page;
  const use = async (target, key = "Enter") => {
    await tabTo(target);
    await expect(target).toHaveCSS("outline-style", "solid");
    await keyboard.press(key);
  };
  await page.goto(server.url);
  await use(step(page, "Suits"));
  await expect(page.getByRole("heading", { name: "Suits" })).toBeFocused();
  await tabTo(field(page, "Port"));
  await keyboard.type(`${await freeUdpPort()}\n`);
  await expect(page.getByRole("list", { name: "Suits" })).toContainText("Waiting");
  await use(page.getByRole("button", { name: "Remove" }));
  await expect(page.getByRole("list", { name: "Suits" })).toContainText("No suit");

  await use(tab(page, "Live"));
  await tabTo(field(page, "Name"));
  await keyboard.type("run");
  await keyboard.press("Tab");
  await keyboard.type("rather fast");
  await use(button(page, "Record"), "Space");
  await expect(button(page, "Stop")).toBeFocused();
  await use(tab(page, "Takes"));
  await expect(page.getByRole("timer")).toBeVisible();
  await keyboard.press("r");
  await expect(button(page, "Record")).toBeEnabled();
  await expect(page.getByRole("heading", { name: "run", exact: true })).toBeVisible();
  await expect(page.getByText("rather fast")).toBeVisible();
});

test("a stream is open only while its view is shown", async ({ page, server }) => {
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket));
  const open = () => sockets.filter((socket) => !socket.isClosed()).map((socket) => socket.url().split("/").pop());
  await page.goto(`${server.url}/#/live`);
  await expect.poll(open).toEqual(["status", "poses"]);
  await tab(page, "Takes").click();
  await expect.poll(open).toEqual(["status"]);
});

test("without WebGL the stage says so, and the recorder works", async ({ page, server }) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    };
  });
  await page.goto(`${server.url}/#/live`);
  await expect(page.getByText("The 3D stage needs WebGL")).toBeVisible();
  await button(page, "Record").click();
  await expect(page).toHaveTitle(/Recording/);
});
