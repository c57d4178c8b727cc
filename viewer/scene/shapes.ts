// The bodies of actors and of their markers. Each fits a sphere of about radius 1, and has a
// `shade` at each vertex that multiplies the actor's colour.
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

type Part = [geometry: THREE.BufferGeometry, shade?: number];
const DARK = 0x202020;
const GREY = 0x909090;

function join(...parts: Part[]): THREE.BufferGeometry {
  return mergeGeometries(
    parts.map(([source, shade = 0xffffff]) => {
      const whole = source.index ? source.toNonIndexed() : source;
      if (!whole.hasAttribute("normal")) whole.computeVertexNormals();
      const part = new THREE.BufferGeometry();
      const { count } = whole.getAttribute("position");
      // A model's attributes may be interleaved or quantised, and those do not merge.
      for (const name of ["position", "normal"]) {
        const from = whole.getAttribute(name);
        const to = new THREE.Float32BufferAttribute(3 * count, 3);
        for (let i = 0; i < count; i++) to.setXYZ(i, from.getX(i), from.getY(i), from.getZ(i));
        part.setAttribute(name, to);
      }
      const rgb = new THREE.Color(shade).toArray();
      const shades = Float32Array.from({ length: 3 * count }, (_, i) => rgb[i % 3] ?? 1);
      return part.setAttribute("shade", new THREE.BufferAttribute(shades, 3));
    }),
  );
}

const box = (x: number, y: number, z: number) => new THREE.BoxGeometry(x, y, z);
const rounded = (x: number, y: number, z: number) => new RoundedBoxGeometry(x, y, z, 1, 0.16);
const ball = (radius: number) => new THREE.SphereGeometry(radius, 20, 12);
const rod = (top: number, bottom: number, length: number) =>
  new THREE.CylinderGeometry(top, bottom, length, 16);
const eyes = (y: number, z: number): Part[] =>
  [-0.3, 0.3].map((x) => [new THREE.SphereGeometry(0.15, 8, 6).translate(x, y, z), DARK]);

const lookingUp = (parts: Part[]): Part[] =>
  parts.map(([part, shade]) => [part.rotateX(-0.55), shade]);

/** debugger/web/display.c lists the same names. */
const SHAPES: Record<string, () => Part[]> = {
  sphere: () => [[ball(1)]],
  cube: () => [[rounded(1.5, 1.5, 1.5)]],
  cylinder: () => [[rod(0.75, 0.75, 1.6)]],
  diamond: () => [[new THREE.OctahedronGeometry(1.15)]],
  capsule: () => [[new THREE.CapsuleGeometry(0.6, 0.9, 5, 16)]],
  cone: () => [[rod(0, 0.9, 1.8)]],
  torus: () => [[new THREE.TorusGeometry(0.72, 0.3, 10, 24)]],
  chopstick: () => [
    [rod(0.3, 0.12, 2.7).rotateZ(-0.9)],
    [rod(0.33, 0.31, 0.25).translate(0, 0.85, 0).rotateZ(-0.9), GREY],
  ],
  postbox: () => [
    [rounded(1.4, 1.2, 1).translate(0, 0.4, 0)],
    [box(0.9, 0.14, 1.04).translate(0, 0.6, 0), DARK],
    [rod(0.15, 0.15, 0.9).translate(0, -0.6, 0), GREY],
  ],
  robot: () => [
    [rounded(1.3, 0.9, 1).translate(0, 0.45, 0)],
    [rounded(1, 0.9, 0.8).translate(0, -0.55, 0)],
    [box(1.7, 0.22, 0.3).translate(0, -0.4, 0), GREY],
    [rod(0.06, 0.06, 0.4).translate(0, 1.05, 0), GREY],
    ...eyes(0.5, 0.46),
  ],
  smiley: () =>
    lookingUp([
      [ball(1)],
      ...eyes(0.42, 0.8),
      [
        new THREE.TorusGeometry(0.45, 0.07, 6, 12, 2.2)
          .rotateZ(-Math.PI / 2 - 1.1)
          .translate(0, 0.15, 0.88),
        DARK,
      ],
    ]),
};

/** In a crowd each actor covers a few pixels, and a few triangles will do. */
const CROWD_SHAPES: Record<string, () => Part[]> = {
  cube: () => [[box(1.5, 1.5, 1.5)]],
  cylinder: () => [[new THREE.CylinderGeometry(0.8, 0.8, 1.6, 5)]],
  cone: () => [[new THREE.ConeGeometry(1, 1.8, 4)]],
  sphere: () => [[new THREE.IcosahedronGeometry(1.05)]],
};

export function bodyShape(name: string, isCrowd: boolean): THREE.BufferGeometry {
  const make = (isCrowd ? CROWD_SHAPES : SHAPES)[name] ?? SHAPES.diamond;
  return join(...(make?.() ?? []));
}

export const MARKERS = {
  mailbox: () => join([box(1.15, 1, 0.8).translate(0, 0.5, 0)]),
  breakpoint: () =>
    join([rod(0.5, 0, 0.8).translate(0, 0.4, 0)], [rod(0.17, 0.17, 0.6).translate(0, 1.1, 0)]),
  cross: () =>
    join([box(1.9, 0.32, 0.32).rotateZ(Math.PI / 4)], [box(1.9, 0.32, 0.32).rotateZ(-Math.PI / 4)]),
  halo: () => join([new THREE.TorusGeometry(1.6, 0.06, 6, 40).rotateX(Math.PI / 2)]),
  cage: () => join([rounded(2.4, 2.4, 2.4).rotateY(0.6)]),
  family: () =>
    join(
      ...Array.from({ length: 14 }, (_, i): Part => {
        const distance = 0.75 * Math.sqrt(i + 2);
        return [
          new THREE.IcosahedronGeometry(0.36).translate(
            distance * Math.cos(2.4 * i),
            0,
            distance * Math.sin(2.4 * i),
          ),
        ];
      }),
    ),
};

/** A glTF file's meshes in their materials' colours, scaled to an actor's size. */
export async function modelShape(base64: string): Promise<THREE.BufferGeometry> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  const parts: THREE.BufferGeometry[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    const { geometry, material } = object as THREE.Mesh<
      THREE.BufferGeometry,
      THREE.MeshStandardMaterial
    >;
    parts.push(
      join([geometry, material.color.clone().convertLinearToSRGB().getHex()]).applyMatrix4(
        object.matrixWorld,
      ),
    );
  });
  if (parts.length === 0) throw new Error("it holds no mesh");
  const whole = mergeGeometries(parts).center();
  whole.computeBoundingSphere();
  const scale = 1.3 / (whole.boundingSphere?.radius ?? 1);
  return whole.scale(scale, scale, scale);
}
