// Makes the one file that `takt view` serves: page.html with its style, font and script inside.
// Usage: node bundle.mjs SOURCES OUT, in and from the folder that has node_modules.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

const [sources, out] = process.argv.slice(2);

function bundle(file) {
  const { outputFiles } = buildSync({
    entryPoints: [join(sources, file)],
    nodePaths: [resolve("node_modules")],
    loader: { ".woff2": "dataurl" },
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles[0].text;
}

const parts = { "@STYLE@": bundle("page.css"), "@SCRIPT@": bundle("main.ts") };
const template = readFileSync(join(sources, "page.html"), "utf8");
writeFileSync(out, template.replace(/@STYLE@|@SCRIPT@/g, (mark) => parts[mark]));
