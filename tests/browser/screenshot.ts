// Usage: screenshot PAGE.html OUT.png [TAB]
import { launch, open } from "./open";

async function main(path?: string, out?: string, tab?: string): Promise<void> {
  if (!path || !out) throw new Error("usage: screenshot PAGE.html OUT.png [TAB]");
  const browser = await launch();
  const faults: string[] = [];
  const page = await open(browser, path, faults);
  if (tab) await page.getByRole("tab", { name: tab }).click();
  const height = await page.evaluate(() => document.body.offsetHeight);
  await page.setViewportSize({ width: 1280, height: Math.min(height, 640) });
  await page.screenshot({ path: out });
  await browser.close();
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

void main(...process.argv.slice(2));
