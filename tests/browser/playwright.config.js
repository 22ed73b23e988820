import { defineConfig } from "@playwright/test";

// Every wait is for a condition, so these limits matter only to a failure, or on a very busy machine.
export default defineConfig({
  timeout: 360_000,
  expect: { timeout: 45_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  outputDir: "../../build/tests/browser/results",
  use: {
    actionTimeout: 45_000,
    viewport: { width: 1024, height: 768 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM_PROGRAM ?? "/usr/bin/chromium",
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        // WebGL in software, and all else without a GPU, which is faster than imitating one.
        "--use-angle=swiftshader-webgl",
        "--enable-unsafe-swiftshader",
        "--disable-gpu-compositing",
        "--disable-accelerated-2d-canvas",
      ],
    },
  },
});
