// The canvas, the camera and the mouse. It draws only while something changes.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { ACTIONS } from "../actions";
import type { App, View } from "../app";
import type { Actor, Change } from "../model";
import { Hands } from "../vr/hands";
import { World } from "./world";

const FIELD_OF_VIEW = 38;
const DRAG_PIXELS = 4;
/** The angle of one pixel of text in a headset. */
const HEADSET_PIXEL = 0.0016;

export class Stage implements View {
  readonly world: World;
  readonly hands: Hands;
  /** Whether a frame is still to be drawn. */
  isAwake = false;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 3000);
  private readonly controls: OrbitControls;
  /** What the camera glides to take in, until the user moves it. */
  private framed?: "all" | Actor = "all";
  private press?: { x: number; y: number; actor?: Actor; isDrag: boolean };
  private pointer?: PointerEvent;
  private lastFrame = 0;

  /** Throws if there is no WebGL. */
  constructor(
    private readonly app: App,
    private readonly canvas: HTMLCanvasElement,
    private readonly complain: (text: string) => void,
  ) {
    // Colours are used as they are written, in the shaders and on canvases alike.
    THREE.ColorManagement.enabled = false;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    this.world = new World(app, this.renderer);
    this.scene.add(this.world.root);
    this.hands = new Hands(app, this.world, this.renderer, this.scene, () => this.frame("all"));
    this.camera.position.set(0, 4, 4.4);
    // Before the controls, so that a press on an actor can keep them out.
    this.listen();
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.maxPolarAngle = 0.49 * Math.PI;
    this.controls.zoomToCursor = true;
    this.controls.screenSpacePanning = false;
    this.controls.addEventListener("change", () => this.wake());
    new ResizeObserver(() => this.wake()).observe(canvas);
  }

  update(change?: Change): void {
    this.world.update(change);
    this.hands.update();
    for (const [name, base64] of change?.isFresh ? Object.entries(this.app.models) : [])
      this.world.loadModel(name, base64).then(
        () => this.wake(),
        (error: unknown) => this.complain(`Cannot show the model ${name}: ${String(error)}`),
      );
    this.wake();
  }

  frame(what: "all" | Actor): void {
    this.framed = what;
    this.wake();
  }

  /** Where a point of the world is in the window. */
  locate(point: THREE.Vector3): { x: number; y: number } {
    const { x, y } = this.world.root.localToWorld(point.clone()).project(this.camera);
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { x: left + ((1 + x) * width) / 2, y: top + ((1 - y) * height) / 2 };
  }

  private wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    this.lastFrame = performance.now();
    this.renderer.setAnimationLoop(() => this.draw());
  }

  private draw(): void {
    const now = performance.now();
    const elapsed = now - this.lastFrame;
    const { xr } = this.renderer;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    let isBusy = xr.isPresenting;
    this.lastFrame = now;
    if (isBusy || width * height > 0) {
      if (xr.isPresenting) this.hands.animate(elapsed);
      else isBusy = this.aim(width, height, elapsed);
      const eye = xr.isPresenting ? xr.getCamera() : this.camera;
      this.world.root.updateMatrixWorld();
      const toView = eye.matrixWorldInverse.clone().multiply(this.world.root.matrixWorld);
      isBusy =
        this.world.animate(
          now / 1000,
          elapsed,
          toView,
          xr.isPresenting ? HEADSET_PIXEL : this.pixel,
        ) || isBusy;
      this.renderer.render(this.scene, xr.isPresenting ? this.hands.camera : this.camera);
    }
    this.isAwake = isBusy;
    if (!isBusy) this.renderer.setAnimationLoop(null);
  }

  private get pixel(): number {
    return (2 * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2))) / this.canvas.clientHeight;
  }

  /** True while the camera is on its way. */
  private aim(width: number, height: number, elapsedMs: number): boolean {
    const { camera, renderer } = this;
    const size = renderer.getSize(new THREE.Vector2());
    const ratio = Math.min(devicePixelRatio, 2);
    if (size.x !== width || size.y !== height || renderer.getPixelRatio() !== ratio) {
      renderer.setDrawingBufferSize(width, height, ratio);
      camera.aspect = width / height;
      camera.updateProjectionMatrix();
    }
    const isMoving = !this.press && this.approach(1 - Math.exp(-elapsedMs / 140));
    camera.updateMatrixWorld();
    if (this.pointer) this.hover(this.pointer);
    this.pointer = undefined;
    return isMoving;
  }

  private approach(share: number): boolean {
    const { camera, framed, world } = this;
    if (!framed) return false;
    const { target } = this.controls;
    const back = camera.position.clone().sub(target);
    const middle =
      framed === "all"
        ? world.bounds.getCenter(new THREE.Vector3()).setY(0.1)
        : new THREE.Vector3().fromArray(world.table.targets, 4 * framed.slot);
    // What is near looks larger, so the middle of the picture is nearer than that of the scene.
    if (framed === "all")
      middle.addScaledVector(
        back.clone().setY(0).normalize(),
        0.05 * world.bounds.min.distanceTo(world.bounds.max),
      );
    const distance =
      framed === "all" ? this.distanceToTakeIn(middle, back) : Math.min(back.length(), 5);
    const left = target.distanceTo(middle) + Math.abs(back.length() - distance);
    if (left < 1e-4 * distance) return false;
    const step = left * (1 - share) < 0.004 * distance ? 1 : share;
    target.lerp(middle, step);
    camera.position
      .copy(target)
      .add(back.setLength(THREE.MathUtils.lerp(back.length(), distance, step)));
    camera.lookAt(target);
    return true;
  }

  /** How far from `middle`, in the direction `back`, the camera sees every landmark. */
  private distanceToTakeIn(middle: THREE.Vector3, back: THREE.Vector3): number {
    const slope = 0.88 * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
    const toEye = new THREE.Matrix4().lookAt(back, new THREE.Vector3(), this.camera.up).invert();
    return this.world.landmarks.reduce((farthest, landmark) => {
      const { x, y, z } = landmark.clone().sub(middle).applyMatrix4(toEye);
      return Math.max(
        farthest,
        z + Math.max(Math.abs(x) / this.camera.aspect, Math.abs(y)) / slope,
      );
    }, 1);
  }

  private rayAt({ clientX, clientY }: MouseEvent): THREE.Ray {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    caster.setFromCamera(
      new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster.ray;
  }

  private actorAt(event: MouseEvent): Actor | undefined {
    return this.world.pick(this.rayAt(event), 6 * this.pixel);
  }

  private hover(event: PointerEvent): void {
    const { world, press } = this;
    if (press?.isDrag && press.actor) {
      const level = new THREE.Plane(
        new THREE.Vector3(0, -1, 0),
        world.table.placeOf(press.actor.slot).y,
      );
      const point = this.rayAt(event).intersectPlane(level, new THREE.Vector3());
      if (point) world.hold(press.actor, point);
    }
    const actor = press ? press.actor : this.actorAt(event);
    if (actor === world.hovered) return;
    world.hovered = actor;
    world.mark();
    this.canvas.style.cursor = actor ? "pointer" : "";
  }

  private listen(): void {
    const { canvas, app } = this;
    canvas.addEventListener("pointerdown", (event) => {
      const actor = event.button === 0 ? this.actorAt(event) : undefined;
      this.press = { x: event.clientX, y: event.clientY, actor, isDrag: false };
      this.controls.enabled = !actor;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      const { press } = this;
      if (press)
        press.isDrag ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
      if (press?.isDrag) this.framed = undefined;
      this.pointer = event;
      this.wake();
    });
    canvas.addEventListener("pointerup", (event) => {
      const { press } = this;
      this.hover(event);
      this.press = this.pointer = undefined;
      if (press?.isDrag && press.actor) this.world.release(press.actor);
      else if (press?.isDrag === false && event.button === 0)
        app.select(press.actor, event.shiftKey);
      this.controls.enabled = true;
      this.wake();
    });
    canvas.addEventListener("pointercancel", () => (this.press = undefined));
    canvas.addEventListener("dblclick", (event) => {
      if (this.actorAt(event)?.family.alive) ACTIONS.fold.run(app);
    });
    canvas.addEventListener("wheel", () => (this.framed = undefined), { passive: true });
    canvas.addEventListener("webglcontextrestored", () => location.reload());
  }
}
