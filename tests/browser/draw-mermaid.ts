// Has Mermaid draw each file in Chromium, and prints the texts of its actors and lines as JSON.
// Usage: scripts/run-typescript tests/browser/draw-mermaid.ts FILE...
import { readFileSync } from "node:fs";
import { launch } from "./open";

declare const mermaid: {
  render(id: string, text: string): Promise<{ svg: string }>;
};

const browser = await launch();
try {
  const page = await browser.newPage({ offline: true });
  await page.addScriptTag({ path: "node_modules/mermaid/dist/mermaid.min.js" });
  const drawn = [];
  for (const file of process.argv.slice(2)) {
    drawn.push(
      await page.evaluate(
        async (text) => {
          const { svg } = await mermaid.render("diagram", text);
          const drawing = new DOMParser().parseFromString(svg, "text/html");
          const texts = (selector: string) =>
            Array.from(drawing.querySelectorAll(selector), (node) => node.textContent);
          return { actors: texts("text.actor"), lines: texts(".messageText, .noteText") };
        },
        readFileSync(file, "utf8"),
      ),
    );
  }
  console.log(JSON.stringify(drawn));
} finally {
  await browser.close();
}
