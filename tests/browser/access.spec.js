// Who may use the console.
import { expect, test } from "./support/fixtures.js";
import { Camera, serveOnLoopback } from "./support/hardware.js";
import { button, connection, field, picture } from "./support/looks.js";

const TOKEN = "a-token-for-the-tests-only";

async function signIn(page, token) {
  await field(page, "Token").fill(token);
  await button(page, "Open the console").click();
}

// Runs in a page, and tells what it could learn from the server at `url`. It also tries to start a take.
async function probe(url) {
  const outcome = (target, success) =>
    new Promise((resolve) => {
      target.addEventListener(success, () => resolve(true));
      target.addEventListener("error", () => resolve(false));
    });
  const listen = (name) => outcome(new WebSocket(`${url.replace("http", "ws")}/api/streams/${name}`), "message");
  const ask = (path, options) =>
    fetch(url + path, { credentials: "include", ...options }).then(
      (response) => response.ok,
      () => false,
    );
  const learnt = {
    status: await ask("/api/status"),
    picture: await outcome(Object.assign(new Image(), { src: `${url}/api/picture.jpg` }), "load"),
    streams: await Promise.all(["status", "poses", "picture"].map(listen)),
  };
  // A browser sends this kind without asking the server first.
  await ask("/api/recording/start", { method: "POST", mode: "no-cors", body: "{}" });
  return learnt;
}

async function probeFromBothOrigins({ page, context, server, footage, expectedErrors }) {
  const camera = await new Camera().start(footage.emptyStage);
  const site = await serveOnLoopback((_, response) => response.setHeader("Content-Type", "text/html").end("Elsewhere"));
  const attempt = async (from) => ({
    ...(await from.evaluate(probe, server.url)),
    recording: (await server.ask("GET", "/api/status")).recording.state,
  });
  try {
    // Once there is a camera, the page would open on the next step.
    await expect(page.getByRole("heading", { name: "Camera" })).toBeVisible();
    await server.ask("PATCH", "/api/config", { camera: { source: camera.url } });
    await expect(picture(page)).toHaveAttribute("aria-busy", "false");
    expectedErrors.push(new RegExp(new URL(server.url).host));
    const foreign = await context.newPage();
    await foreign.goto(site.url);
    return { foreign: await attempt(foreign), own: await attempt(page) };
  } finally {
    site.close();
    camera.stop();
  }
}

const ONLY_ITS_OWN = {
  foreign: { status: false, picture: false, streams: [false, false, false], recording: "idle" },
  own: { status: true, picture: true, streams: [true, true, true], recording: "recording" },
};

test("another site can neither read nor drive it", async ({ page, context, server, footage, expectedErrors }) => {
  await page.goto(server.url);
  expect(await probeFromBothOrigins({ page, context, server, footage, expectedErrors })).toEqual(ONLY_ITS_OWN);
});

test.describe("with a token", () => {
  test.use({ token: TOKEN });
  test.beforeEach(({ expectedErrors }) => expectedErrors.push(/status of 401/));

  test("nothing shows until the right one is given", async ({ page, server }) => {
    expect((await page.goto(server.url)).status()).toBe(401);
    await expect(field(page, "Token")).toBeFocused();
    await expect(page.getByRole("navigation")).toHaveCount(0);
    for (const path of ["status", "config", "takes", "picture.jpg"]) {
      expect((await page.request.get(`${server.url}/api/${path}`)).status()).toBe(401);
    }

    await signIn(page, "not-the-token-of-this-server");
    await expect(page.getByRole("alert")).toContainText("The token is wrong");
    await signIn(page, TOKEN);
    await expect(connection(page)).toHaveText("Connected");
    expect((await page.reload()).status()).toBe(200);
    await expect(connection(page)).toHaveText("Connected");
    const kept = await page.evaluate(() => document.cookie + JSON.stringify([localStorage, sessionStorage]));
    expect(kept).toBe('[{"is_signed_in":""},{}]');
    await button(page, "Sign out").click();
    await expect(field(page, "Token")).toBeFocused();
  });

  test("a restart keeps the operator in, unless the token has changed", async ({ page, server, expectedErrors }) => {
    expectedErrors.push(/ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection to .* failed|status of 503/);
    await page.goto(server.url);
    await signIn(page, TOKEN);
    await expect(connection(page)).toHaveText("Connected");
    await server.stop();
    await expect(connection(page)).toHaveText("Reconnecting…");
    await server.start();
    await expect(connection(page)).toHaveText("Connected");

    await server.stop();
    server.token = `${TOKEN}-renewed`;
    await server.start();
    await signIn(page, server.token);
    await expect(connection(page)).toHaveText("Connected");
  });

  // The browser sends the cookie along, as all ports of a host share it.
  test("another site cannot borrow the cookie", async ({ page, context, server, footage, expectedErrors }) => {
    await page.goto(server.url);
    await signIn(page, TOKEN);
    expect(await probeFromBothOrigins({ page, context, server, footage, expectedErrors })).toEqual(ONLY_ITS_OWN);
  });
});
