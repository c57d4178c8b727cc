// The rows of bench/viewer.sh's tables. Usage: benchmark frames ACTORS | first-frame TURNS | latency | flood
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./open";
import { Viewer, java, listening, record, view } from "./viewer";

interface Meter {
  frames: { ms: number; calls: number; arrows: number }[];
  updates: number[];
  isOn: boolean;
}
declare const meter: Meter;

/** Times every animation frame and every message from outside the page, and moves the mouse and the camera in each frame. */
function installMeter(): void {
  const state: Meter = { frames: [], updates: [], isOn: false };
  Object.assign(window, { meter: state });
  let calls = 0;
  const gl = WebGL2RenderingContext.prototype as unknown as Record<
    string,
    (...all: unknown[]) => void
  >;
  for (const name of [
    "drawArrays",
    "drawElements",
    "drawArraysInstanced",
    "drawElementsInstanced",
  ]) {
    const draw = gl[name];
    gl[name] = function (...all) {
      calls++;
      draw?.apply(this, all);
    };
  }
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      const canvas = document.querySelector("canvas");
      const at = { clientX: 350 + (state.frames.length % 50), clientY: 200 };
      // The browser would lay the panels out in any case, and that is no script.
      canvas?.getBoundingClientRect();
      const start = performance.now();
      calls = 0;
      if (state.isOn) canvas?.dispatchEvent(new PointerEvent("pointermove", at));
      if (state.isOn) canvas?.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: -20 }));
      draw(time);
      const arrows = "takt" in window ? (window.takt.stage?.world.story.arrows.length ?? 0) : 0;
      if (state.isOn && calls > 0)
        state.frames.push({ ms: performance.now() - start, calls, arrows });
    });
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(this: WebSocket, handle: (event: MessageEvent) => void) {
      this.addEventListener("message", (event) => {
        const start = performance.now();
        handle(event);
        if (state.isOn) state.updates.push(performance.now() - start);
      });
    },
  });
}

const METER = `(${installMeter.toString()})()`;
const SMALL = { width: 800, height: 400, script: METER };
const median = (all: number[]) => [...all].sort((a, b) => a - b)[all.length >> 1] ?? NaN;
const row = (...cells: (string | number)[]) =>
  console.log(
    `| ${cells.map((cell) => cell.toLocaleString("en", { maximumFractionDigits: 1 })).join(" | ")} |`,
  );
const megabytesOf = (pid: number) =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

async function frames(actors: number): Promise<void> {
  const trace = record(
    "crowd",
    ["--seed", "1", "--no-profile"],
    java("viewer.Crowd", String(actors), "1000", "1000"),
  );
  const { url, server } = await view(trace);
  const { page } = await Viewer.open(browser, url, SMALL);
  await page.evaluate((turn) => window.takt.app.send({ do: "goto", turn }), 3 * actors + 10_000);
  await page.waitForFunction((least) => window.takt.app.model.position > least, 3 * actors);
  await page.evaluate(() => {
    const { app } = window.takt;
    app.opened.set("/user/coach", true);
    app.refresh();
    app.send({ do: "speed", speed: 30_000 });
    app.send({ do: "play" });
    meter.isOn = true;
  });
  await page.waitForFunction(
    () =>
      meter.frames.length >= 40 ||
      (meter.frames.length > 8 && window.takt.app.model.motion === "paused"),
    undefined,
    { polling: 500 },
  );
  const seen = await page.evaluate(() => ({
    ...meter,
    shown: window.takt.stage?.world.placement.shown.length ?? 0,
  }));
  const drawn = seen.frames.slice(3);
  row(
    seen.shown,
    median(drawn.map(({ arrows }) => arrows)),
    median(drawn.map(({ ms }) => ms)),
    Math.max(...drawn.map(({ calls }) => calls)),
    median(seen.updates),
  );
  await server.end("SIGINT");
}

async function firstFrame(turns: number): Promise<void> {
  const trace = record(
    "long",
    ["--seed", "1", "--no-profile"],
    java("viewer.Crowd", "20", "10", String(turns / 10)),
  );
  await (await browser.newPage()).close();
  const start = performance.now();
  const { url, server } = await view(trace);
  const { page } = await Viewer.open(browser, url, SMALL);
  await page.waitForFunction(() => window.takt.stage?.world.labels.texts.length);
  row(
    `First frame of a trace of ${turns.toLocaleString("en")} turns, from starting the command`,
    `${Math.round(performance.now() - start)} ms`,
  );
  await server.end("SIGINT");
}

async function latency(): Promise<void> {
  const { url, server } = await view(
    "--seed",
    "3",
    "--interval",
    "20k",
    "--",
    ...java("viewer.Chorus"),
  );
  const viewer = await Viewer.open(browser, url, SMALL);
  await viewer.settled();
  await viewer.find("alto");
  let slowest = 0;
  for (let hasSample = false; !hasSample;) {
    await viewer.settled();
    const start = performance.now();
    await viewer.key("ArrowRight");
    hasSample = (await viewer.page.textContent("#flame"))?.includes("Singer.sing") ?? false;
    slowest = Math.max(slowest, performance.now() - start);
  }
  row(
    "From a key to a live JVM's turn, with its message and samples, on the page; the slowest",
    `${Math.round(slowest)} ms`,
  );
  await server.end("SIGINT");
}

async function flood(): Promise<void> {
  const { socket, program } = await listening("flood", "viewer.Crowd", "20", "200", "-1");
  const { url, server } = await view(socket);
  const { page } = await Viewer.open(browser, url, SMALL);
  const inspector = await page.context().newCDPSession(page);
  await page.keyboard.press("3");
  const turnsOf = () => page.evaluate(() => window.takt.app.model.position);
  for (const seconds of [10, 20]) {
    const [before, start] = [await turnsOf(), performance.now()];
    await sleep(1000 * seconds);
    const rate = (1000 * ((await turnsOf()) - before)) / (performance.now() - start);
    const pressed = performance.now();
    await page.keyboard.press("?");
    await page.waitForSelector("#help[open]");
    const delay = performance.now() - pressed;
    await page.keyboard.press("Escape");
    await inspector.send("HeapProfiler.collectGarbage");
    const { usedSize } = await inspector.send("Runtime.getHeapUsage");
    row(
      `${seconds} s more`,
      Math.round(rate),
      Math.round(delay),
      usedSize / 2 ** 20,
      Math.round(megabytesOf(server.pid)),
    );
  }
  await Promise.all([server.end("SIGINT"), program.end("SIGKILL")]);
}

const [name = "", size] = process.argv.slice(2);
const measure = { frames, "first-frame": firstFrame, latency, flood }[name];
if (!measure) throw new Error(`there is no benchmark '${name}'`);
const browser = await launch();
await measure(Number(size));
await browser.close();
