// Actors' bodies, one draw call for each shape, and the markers on them.
import * as THREE from "three";
import type { Paint } from "../app";
import type { Actor } from "../model";
import { Batch, SEE_THROUGH, material } from "./batch";
import { MARKERS, bodyShape, modelShape } from "./shapes";
import { TABLE_GLSL, type Table } from "./table";

const CROWD = 1500;
/** The height of one message in a mailbox, in radii. */
export const LAYER = 0.3;

const PLACED_GLSL = /* glsl */ `
  ${TABLE_GLSL}
  attribute vec3 shade;
  uniform float hottest, byHeat, bySize, hasFocus;
  varying vec3 colour, facing, toEye;
  varying float opacity, height;
  float heatOf(float slot) { return min(1., sqrt(lookOf(slot).y / hottest)); }
  float radiusOf(float slot) { return placeOf(slot).w * mix(1., .45 + 1.5 * heatOf(slot), bySize); }
  void stand(float slot, vec3 offset, bool facesEye) {
    mat3 turn = facesEye ? mat3(length(modelViewMatrix[0].xyz)) : mat3(modelViewMatrix);
    vec4 seen = modelViewMatrix * vec4(placeOf(slot).xyz, 1.) + vec4(turn * offset * radiusOf(slot), 0.);
    facing = turn * normal;
    toEye = -seen.xyz;
    gl_Position = projectionMatrix * seen;
  }`;

const BODY_GLSL = /* glsl */ `
  ${PLACED_GLSL}
  attribute vec4 who;
  vec3 glow(float heat) {
    vec3 warm = mix(vec3(.24, .30, .62), vec3(.93, .27, .42), smoothstep(0., .55, heat));
    return mix(warm, vec3(1., .88, .38), smoothstep(.5, 1., heat));
  }
  void main() {
    vec4 look = lookOf(who.x);
    float dim = max(look.z, .6 * hasFocus * (1. - look.w));
    colour = shade * mix(mix(unpack(look.x), glow(heatOf(who.x)), byHeat), vec3(.2, .23, .31), .8 * dim);
    opacity = 1.;
    height = .5;
    stand(who.x, position, false);
  }`;

/** `who` is the slot, lift, stretch and scale; `tint` the colour, opacity, layers and whether it is a sign. */
const MARKER_GLSL = /* glsl */ `
  ${PLACED_GLSL}
  attribute vec4 who, tint;
  void main() {
    colour = unpack(tint.x);
    opacity = tint.y;
    height = tint.z > 0. ? position.y * tint.z * .999 : .5;
    stand(who.x, who.w * position * vec3(1., who.z, 1.) + vec3(0., who.y, 0.), tint.w > 0.);
  }`;

const LIT_GLSL = /* glsl */ `
  varying vec3 colour, facing, toEye;
  varying float opacity, height;
  void main() {
    vec3 normal = normalize(facing), eye = normalize(toEye), light = normalize(vec3(-.45, .7, .6));
    float diffuse = .42 + .62 * max(dot(normal, light), 0.);
    float shine = .3 * pow(max(dot(normal, normalize(light + eye)), 0.), 40.);
    float rim = .4 * pow(1. - abs(dot(normal, eye)), 3.);
    float seam = fract(height) < .25 ? .4 : 1.;
    gl_FragColor = vec4(seam * colour * (diffuse + rim) + shine, opacity);
  }`;

type MarkerName = keyof typeof MARKERS;

/** These face the eye, so that they read from any side. */
const SIGNS = new Set<MarkerName>(["mailbox", "breakpoint", "cross"]);

interface Marker {
  rgb: number;
  opacity?: number;
  lift?: number;
  scale?: number;
  /** It is drawn as a pile of this many. */
  layers?: number;
}

export class Bodies {
  readonly group = new THREE.Group();
  private readonly uniforms;
  private readonly solid;
  private readonly bodies = new Map<string, Batch>();
  private readonly models = new Map<string, THREE.BufferGeometry>();
  private readonly markers: Record<MarkerName, Batch>;

  constructor(table: Table) {
    const zero = () => ({ value: 0 });
    this.uniforms = {
      ...table.uniforms,
      hottest: { value: 1 },
      byHeat: zero(),
      bySize: zero(),
      hasFocus: zero(),
    };
    this.solid = material(this.uniforms, BODY_GLSL, LIT_GLSL);
    const glass = material(this.uniforms, MARKER_GLSL, LIT_GLSL, {
      ...SEE_THROUGH,
      side: THREE.FrontSide,
    });
    const batches = Object.entries(MARKERS).map(([name, make]) => [
      name,
      new Batch(make(), glass, ["who", "tint"]),
    ]);
    this.markers = Object.fromEntries(batches) as Record<MarkerName, Batch>;
    for (const { mesh } of Object.values(this.markers)) this.group.add(mesh);
  }

  setPaint(paint: Paint, hottest: number, hasFocus: boolean): void {
    this.uniforms.byHeat.value = Number(paint === "heat");
    this.uniforms.bySize.value = Number(paint === "size");
    this.uniforms.hottest.value = Math.max(1, hottest);
    this.uniforms.hasFocus.value = Number(hasFocus);
  }

  async loadModel(name: string, base64: string): Promise<void> {
    if (!this.models.has(name)) this.models.set(name, await modelShape(base64));
  }

  setShown(actors: Actor[]): void {
    const isCrowd = actors.length > CROWD;
    let shape: string | undefined;
    let batch: Batch | undefined;
    for (const { slot, description } of actors) {
      if (!batch || description.shape !== shape)
        batch = this.batchFor((shape = description.shape), isCrowd);
      batch.add(slot, 0, 0, 0);
    }
    for (const each of this.bodies.values()) each.end();
  }

  /** `fill` puts every marker that there is to be. */
  setMarkers(fill: (put: (name: MarkerName, actor: Actor, marker: Marker) => void) => void): void {
    fill((name, { slot }, { rgb, opacity = 1, lift = 0, scale = 1, layers = 0 }) => {
      this.markers[name]
        .add(slot, lift, layers > 0 ? LAYER * layers : 1, scale)
        .add(rgb, opacity, layers, Number(SIGNS.has(name)));
    });
    for (const batch of Object.values(this.markers)) batch.end();
  }

  private batchFor(shape: string, isCrowd: boolean): Batch {
    const model = this.models.get(shape);
    const key = `${model ? "model" : isCrowd ? "crowd" : "fine"} ${shape}`;
    let batch = this.bodies.get(key);
    if (!batch) {
      batch = new Batch(model ?? bodyShape(shape, isCrowd), this.solid, ["who"]);
      this.bodies.set(key, batch);
      this.group.add(batch.mesh);
    }
    return batch;
  }
}
