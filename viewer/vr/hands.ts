// A headset's controllers. Each points and grabs; the left one carries the panel.
import * as THREE from "three";
import { ACTIONS, type Action, isEnabled } from "../actions";
import type { App } from "../app";
import type { Actor } from "../model";
import type { World } from "../scene/world";
import { Panel } from "./panel";

const PUSHED = 0.6;
const SLACK = 0.012;
const SNAP_TURN = Math.PI / 6;
const SCALES = { least: 0.002, most: 20 };
const UP = new THREE.Vector3(0, 1, 0);

/** Buttons 4 and 5 of the xr-standard mapping: A and B on the right, X and Y on the left. */
const BUTTONS: Partial<Record<XRHandedness, Action[]>> = {
  right: [ACTIONS.step, ACTIONS.back],
  left: [ACTIONS.play, ACTIONS.focus],
};

class Hand {
  source?: XRInputSource;
  readonly beam = new THREE.Mesh(
    new THREE.CylinderGeometry(0.0015, 0.0015, 1, 6).rotateX(Math.PI / 2).translate(0, 0, -0.5),
    new THREE.MeshBasicMaterial({ color: 0xffa24c, transparent: true, opacity: 0.7 }),
  );
  /** What the grip holds: an actor at this point of the hand's space, or else the world. */
  grip?: { actor?: Actor; offset: THREE.Vector3 };
  wasDown: boolean[] = [];

  constructor(readonly space: THREE.XRTargetRaySpace) {
    const handle = new THREE.CapsuleGeometry(0.014, 0.07, 4, 10)
      .rotateX(Math.PI / 2)
      .translate(0, 0, 0.045);
    space.add(this.beam, new THREE.Mesh(handle, new THREE.MeshBasicMaterial({ color: 0x55627f })));
  }

  get ray(): THREE.Ray {
    this.space.updateMatrixWorld();
    return new THREE.Ray(new THREE.Vector3(), new THREE.Vector3(0, 0, -1)).applyMatrix4(
      this.space.matrixWorld,
    );
  }

  /** True once for each time that `isDown` becomes true. */
  isPressed(control: number, isDown: boolean): boolean {
    const was = this.wasDown[control] ?? false;
    this.wasDown[control] = isDown;
    return isDown && !was;
  }
}

export class Hands {
  readonly camera = new THREE.PerspectiveCamera(70, 1, 0.03, 500);
  readonly panel: Panel;
  private readonly group = new THREE.Group();
  private readonly hands: Hand[];
  private readonly landing = new THREE.Mesh(
    new THREE.RingGeometry(0.17, 0.2, 32).rotateX(-Math.PI / 2),
    new THREE.MeshBasicMaterial({ color: 0x6ee7a0 }),
  );
  /** How far apart the hands were in the last frame in which both held the world. */
  private span = 0;
  private needsFitting = false;

  constructor(
    private readonly app: App,
    private readonly world: World,
    private readonly renderer: THREE.WebGLRenderer,
    private readonly scene: THREE.Scene,
    private readonly redraw: () => void,
  ) {
    renderer.xr.enabled = true;
    this.panel = new Panel(app, {
      Smaller: () => this.scaleAbout(this.middle(), 1 / 1.5),
      Larger: () => this.scaleAbout(this.middle(), 1.5),
      "On a table": () => this.fit(),
      "Life size": () => this.standInside(),
      Leave: () => void renderer.xr.getSession()?.end(),
    });
    this.hands = [0, 1].map((index) => this.connect(new Hand(renderer.xr.getController(index))));
    this.group.add(this.landing, this.panel.mesh, ...this.hands.map(({ space }) => space));
    renderer.xr.addEventListener("sessionend", () => this.setPresenting(false));
  }

  async enter(): Promise<void> {
    const session = await navigator.xr?.requestSession("immersive-vr", {
      requiredFeatures: ["local-floor"],
    });
    if (!session) return;
    await this.renderer.xr.setSession(session);
    this.setPresenting(true);
  }

  update(): void {
    this.panel.isStale = true;
  }

  animate(elapsedMs: number): void {
    this.renderer.xr.updateCamera(this.camera);
    if (this.needsFitting) this.fit();
    const active = this.hands.filter(({ source }) => source);
    const carrier =
      active.length > 1 ? active.find(({ source }) => source?.handedness === "left") : undefined;
    this.panel.follow(carrier?.space, this.camera);
    this.landing.visible = false;
    let hovered: Actor | undefined;
    let onPanel: THREE.Vector2 | undefined;
    for (const hand of active) {
      const touch = hand === carrier ? undefined : this.panel.touch(hand.ray);
      const actor =
        touch || hand === carrier ? undefined : (hand.grip?.actor ?? this.actorAt(hand));
      const reach = touch?.distance ?? (actor && this.inRoom(actor).distanceTo(hand.ray.origin));
      hand.beam.scale.z = reach ?? (hand === carrier ? 0.05 : 3);
      hovered ??= actor;
      onPanel ??= touch?.point;
      this.readGamepad(hand, elapsedMs);
    }
    this.carry();
    this.panel.draw(onPanel);
    if (hovered === this.world.hovered) return;
    this.world.hovered = hovered;
    this.world.mark();
  }

  private setPresenting(isPresenting: boolean): void {
    const { root } = this.world;
    if (isPresenting) this.scene.add(this.group);
    else this.group.removeFromParent();
    this.scene.background = isPresenting ? new THREE.Color(0x0b0f1a) : null;
    this.world.showsSelectedCard = this.needsFitting = isPresenting;
    new THREE.Matrix4().decompose(root.position, root.quaternion, root.scale);
    this.app.refresh();
    this.redraw();
  }

  private connect(hand: Hand): Hand {
    const { space } = hand;
    space.addEventListener("connected", ({ data }) => (hand.source = data));
    space.addEventListener("disconnected", () => (hand.source = hand.grip = undefined));
    space.addEventListener("selectstart", () => {
      const touch = this.panel.touch(hand.ray);
      if (touch) this.panel.press(touch.point);
      else this.app.select(this.actorAt(hand));
    });
    space.addEventListener("squeezestart", () => {
      const actor = this.actorAt(hand);
      const offset = actor
        ? space.worldToLocal(this.inRoom(actor))
        : this.world.root.worldToLocal(hand.ray.origin);
      hand.grip = { actor, offset };
    });
    space.addEventListener("squeezeend", () => {
      if (hand.grip?.actor) this.world.release(hand.grip.actor);
      hand.grip = undefined;
    });
    return hand;
  }

  private actorAt({ ray }: Hand): Actor | undefined {
    return this.world.pick(ray.applyMatrix4(this.world.root.matrixWorld.clone().invert()), SLACK);
  }

  private inRoom({ slot }: Actor): THREE.Vector3 {
    return this.world.root.localToWorld(this.world.table.placeOf(slot));
  }

  private middle(): THREE.Vector3 {
    return this.world.root.localToWorld(this.world.bounds.getCenter(new THREE.Vector3()).setY(0));
  }

  private readGamepad(hand: Hand, elapsedMs: number): void {
    const { gamepad, handedness = "none" } = hand.source ?? {};
    if (!gamepad) return;
    BUTTONS[handedness]?.forEach((action, index) => {
      if (
        hand.isPressed(index, gamepad.buttons[4 + index]?.pressed ?? false) &&
        isEnabled(action, this.app)
      )
        action.run(this.app);
    });
    // A thumbstick, or on older controllers a touchpad.
    const [x = 0, y = 0] = gamepad.axes.slice(gamepad.axes.length > 2 ? 2 : 0);
    const growth = Math.exp((-y * Math.min(elapsedMs, 100)) / 700);
    if (hand.isPressed(2, Math.abs(x) > PUSHED))
      this.turnAbout(this.camera.position, Math.sign(x) * SNAP_TURN);
    if (hand.grip?.actor) {
      if (Math.abs(y) > PUSHED) hand.grip.offset.multiplyScalar(growth);
    } else if (handedness === "left") {
      if (Math.abs(y) > PUSHED) this.scaleAbout(this.middle(), growth);
    } else {
      this.teleport(hand, y < -PUSHED);
    }
  }

  /** Pushing the stick shows where the hand points on the ground, and letting go brings that spot underfoot. */
  private teleport(hand: Hand, isAiming: boolean): void {
    const { root } = this.world;
    const goes = !isAiming && hand.wasDown[3];
    hand.wasDown[3] = isAiming;
    const spot = hand.ray.intersectPlane(
      new THREE.Plane(UP, -root.position.y),
      this.landing.position,
    );
    if (!spot) return;
    this.landing.visible ||= isAiming;
    if (goes) root.position.add(this.camera.position.clone().sub(spot).setY(0));
  }

  private carry(): void {
    const { root } = this.world;
    const holders = this.hands.filter(({ grip }) => grip && !grip.actor);
    for (const { grip, space } of this.hands)
      if (grip?.actor)
        this.world.hold(grip.actor, root.worldToLocal(space.localToWorld(grip.offset.clone())));
    const [one, other] = holders;
    const span = one && other ? one.ray.origin.distanceTo(other.ray.origin) : 0;
    if (one && span > 0 && this.span > 0) this.scaleAbout(one.ray.origin, span / this.span);
    this.span = span;
    if (one?.grip)
      root.position.add(one.ray.origin.sub(root.localToWorld(one.grip.offset.clone())));
    if (other?.grip) other.grip.offset = root.worldToLocal(other.ray.origin);
  }

  private scaleAbout(point: THREE.Vector3, wanted: number): void {
    const { root } = this.world;
    const factor =
      THREE.MathUtils.clamp(wanted * root.scale.x, SCALES.least, SCALES.most) / root.scale.x;
    root.position.sub(point).multiplyScalar(factor).add(point);
    root.scale.multiplyScalar(factor);
  }

  private turnAbout(point: THREE.Vector3, angle: number): void {
    const { root } = this.world;
    root.position.sub(point).applyAxisAngle(UP, angle).add(point);
    root.rotateY(angle);
  }

  /** Puts the whole system within reach and below the eyes, wherever those are. */
  private fit(): void {
    const { root, bounds } = this.world;
    const ahead = this.camera.getWorldDirection(new THREE.Vector3()).setY(0).normalize();
    const size = bounds.getSize(new THREE.Vector3());
    root.rotation.set(0, Math.atan2(-ahead.x, -ahead.z), 0);
    root.scale.setScalar(Math.min(0.4, 2.2 / Math.max(size.x, size.z)));
    root.position.add(this.camera.position.clone().addScaledVector(ahead, 1.3).sub(this.middle()));
    root.position.y = Math.max(0, this.camera.position.y - 0.7);
    this.needsFitting = false;
  }

  private standInside(): void {
    this.scaleAbout(this.middle(), 1 / this.world.root.scale.x);
    this.world.root.position.y = 0;
  }
}
