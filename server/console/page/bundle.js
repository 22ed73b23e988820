// Usage: node bundle.js FOLDER. Writes the files that page.cc embeds.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { argv } from "node:process";

import { build } from "esbuild";

const folder = argv[2];

await build({
  entryPoints: [
    { in: "src/index.html", out: "index" },
    { in: "src/main.tsx", out: "console" },
    { in: "src/camera/camera.html", out: "camera" },
    { in: "src/camera/main.tsx", out: "camera" },
    { in: "src/icon.svg", out: "icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: folder,
  bundle: true,
  minify: true,
  target: ["es2022", "safari16"],
  logLevel: "warning",
});

const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));
const notices = await Promise.all(
  Object.entries(dependencies).map(
    async ([name, version]) => `${name} ${version}\n\n${await readFile(`node_modules/${name}/LICENSE`, "utf8")}`,
  ),
);
await writeFile(join(folder, "licences.txt"), `The console's page includes these packages.\n\n${notices.join("\n\n")}`);
