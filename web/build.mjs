// Builds the pages into the Python package, or into the folder that is named. Installing the package runs this.
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "api/hivesight_api/web";

await rm(outdir, { recursive: true, force: true });
await mkdir(outdir, { recursive: true });
await cp("web/public", outdir, { recursive: true });
await cp("web/text", `${outdir}/text`, { recursive: true });
const common = {
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  charset: "utf8",
  target: ["safari15", "chrome100", "firefox100"], // the oldest spare iPhones stop at Safari 15
  jsx: "automatic",
  jsxImportSource: "preact",
  legalComments: "none",
  logLevel: "warning",
};
const pages = ["web/main.tsx", "web/docs.ts", "web/style.css"];
const { metafile } = await build({ ...common, entryPoints: pages, splitting: true, metafile: true });
await build({ ...common, entryPoints: ["web/site/worker.ts"] });
await build({ ...common, entryPoints: ["web/site/service-worker.ts"], format: "iife" });

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const licences = [...new Set(bundled)].map(async (name) => `${name}\n\n${await readFile(`${name}/LICENSE`, "utf8")}`);
await writeFile(`${outdir}/licences.txt`, (await Promise.all(licences)).join("\n\n").replaceAll("node_modules/", ""));
