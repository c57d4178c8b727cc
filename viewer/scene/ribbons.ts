// Curves between actors, in one draw call: arrows that fly, or plain lines.
import * as THREE from "three";
import { Batch, SEE_THROUGH, material } from "./batch";
import { TABLE_GLSL, type Table } from "./table";

/** `position` is the share of the shaft, the side, and the share of the head. */
const VERTEX_GLSL = /* glsl */ `
  ${TABLE_GLSL}
  attribute vec4 ends, style;
  uniform float now, flight, hasHead;
  varying vec4 colour;
  vec3 from, to, bend;
  vec3 curve(float t) {
    float loop = ends.x == ends.y ? sin(6.283 * t) : 0.;
    return mix(from, to, t) + 4. * t * (1. - t) * bend + vec3(0., .1 * loop, 0.);
  }
  void main() {
    vec4 source = placeOf(ends.x), target = placeOf(ends.y);
    from = source.xyz;
    to = target.xyz;
    float span = distance(from, to);
    // Bending to the right keeps a reply apart from its request.
    bend = ends.x == ends.y ? vec3(.34, 0., .1) : ends.z * (vec3(0., span, 0.) + .6 * cross(to - from, vec3(0., 1., 0.)));
    float path = max(span + length(bend), .7), width = style.z * max(1., .12 * span);
    float first = min(.3, source.w / path), last = 1. - min(.3, 1.35 * target.w / path);
    float tip = mix(first, last, smoothstep(-.15, 1., (now - ends.w) / flight));
    float neck = max(first, tip - hasHead * 7. * width / path);
    float t = mix(mix(first, neck, position.x), tip, position.z);
    vec4 seen = modelViewMatrix * vec4(curve(t), 1.);
    vec3 along = (modelViewMatrix * vec4(curve(t + .01) - curve(t), 0.)).xyz;
    seen.xyz += normalize(cross(along, seen.xyz)) * position.y * width * length(modelViewMatrix[0].xyz);
    colour = vec4(unpack(style.x), style.y * mix(1., .2 + .8 * position.x, hasHead));
    gl_Position = source.w * target.w > 0. ? projectionMatrix * seen : vec4(2., 2., 2., 1.);
  }`;

const FRAGMENT_GLSL = /* glsl */ `
  varying vec4 colour;
  void main() { gl_FragColor = colour; }`;

const SEGMENTS = 16;

function strip(hasHead: boolean): THREE.BufferGeometry {
  const pairs = Array.from({ length: SEGMENTS + 1 }, (_, i) => [i / SEGMENTS, 1, 0]);
  if (hasHead) pairs.push([1, 3.2, 0], [1, 0, 1]);
  const points = pairs.flatMap(([shaft = 0, side = 0, head = 0]) => [
    shaft,
    side,
    head,
    shaft,
    -side,
    head,
  ]);
  const geometry = new THREE.BufferGeometry().setAttribute(
    "position",
    new THREE.Float32BufferAttribute(points, 3),
  );
  return geometry.setIndex(
    pairs.slice(1).flatMap((_, i) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * i + corner)),
  );
}

export interface Ribbon {
  from: number;
  to: number;
  /** The height of its arc, as a share of its length. */
  arc: number;
  /** When it set out, in seconds on the clock of `setTime`. */
  start: number;
  rgb: number;
  opacity: number;
  width: number;
}

export class Ribbons {
  private readonly batch: Batch;
  private readonly uniforms;

  constructor(table: Table, hasHead: boolean) {
    this.uniforms = {
      ...table.uniforms,
      now: { value: 0 },
      flight: { value: 1 },
      hasHead: { value: Number(hasHead) },
    };
    this.batch = new Batch(
      strip(hasHead),
      material(this.uniforms, VERTEX_GLSL, FRAGMENT_GLSL, SEE_THROUGH),
      ["ends", "style"],
    );
  }

  get mesh(): THREE.Mesh {
    return this.batch.mesh;
  }

  set(ribbons: Ribbon[]): void {
    for (const { from, to, arc, start, rgb, opacity, width } of ribbons)
      this.batch.add(from, to, arc, start).add(rgb, opacity, width, 0);
    this.batch.end();
  }

  setTime(now: number, flight: number): void {
    this.uniforms.now.value = now;
    this.uniforms.flight.value = flight;
  }
}

/** The top of a ribbon's arc, as the shader draws it. */
export function summit(from: THREE.Vector3, to: THREE.Vector3, arc: number): THREE.Vector3 {
  const way = to.clone().sub(from);
  const bend =
    way.lengthSq() === 0
      ? new THREE.Vector3(0.34, 0, 0.1)
      : new THREE.Vector3(-0.6 * way.z, way.length(), 0.6 * way.x).multiplyScalar(arc);
  return bend.add(from).addScaledVector(way, 0.5);
}
