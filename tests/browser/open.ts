import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { type Browser, type Page, chromium } from "playwright-core";

/** The system's Chromium. Its sandbox needs privileges that containers lack, and so does a GPU. */
export function launch(): Promise<Browser> {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  return chromium.launch({ executablePath, chromiumSandbox: false, args });
}

/** Opens a file with no network. Script errors and requests for anything else go to `faults`. */
export async function open(browser: Browser, path: string, faults: string[]): Promise<Page> {
  const url = pathToFileURL(path).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, offline: true });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== url) faults.push(`requested ${request.url()}`);
  });
  await page.goto(url);
  return page;
}
