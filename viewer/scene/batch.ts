// Any number of copies of one geometry in one draw call. Each copy has a few groups of four numbers.
import * as THREE from "three";

export class Batch {
  readonly mesh: THREE.Mesh<THREE.InstancedBufferGeometry>;
  private buffer: THREE.InstancedInterleavedBuffer;
  private size = 0;

  /** `attributes` names a vec4 for each group. */
  constructor(
    private readonly shape: THREE.BufferGeometry,
    material: THREE.Material,
    private readonly attributes: string[],
  ) {
    this.mesh = new THREE.Mesh(new THREE.InstancedBufferGeometry(), material);
    this.mesh.frustumCulled = false;
    this.buffer = this.allocate(new Float32Array(64 * attributes.length));
    this.end();
  }

  /** Adds a group. The first after `end` starts afresh. */
  add(x: number, y: number, z: number, w: number): this {
    if (this.size === this.buffer.array.length) {
      const larger = new Float32Array(2 * this.size);
      larger.set(this.buffer.array);
      this.buffer = this.allocate(larger);
    }
    const { array } = this.buffer;
    array[this.size++] = x;
    array[this.size++] = y;
    array[this.size++] = z;
    array[this.size++] = w;
    return this;
  }

  end(): void {
    this.mesh.geometry.instanceCount = this.size / this.buffer.stride;
    this.mesh.visible = this.size > 0;
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, this.size);
    this.buffer.needsUpdate = true;
    this.size = 0;
  }

  /** three.js cannot resize a buffer, so a larger one needs a new geometry. */
  private allocate(array: Float32Array): THREE.InstancedInterleavedBuffer {
    const buffer = new THREE.InstancedInterleavedBuffer(array, 4 * this.attributes.length);
    const geometry = new THREE.InstancedBufferGeometry();
    geometry.index = this.shape.index;
    geometry.attributes = { ...this.shape.attributes };
    this.attributes.forEach((name, group) => {
      geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(buffer, 4, 4 * group));
    });
    this.mesh.geometry.dispose();
    this.mesh.geometry = geometry;
    return buffer.setUsage(THREE.DynamicDrawUsage);
  }
}

export function material(
  uniforms: Record<string, THREE.IUniform>,
  vertexShader: string,
  fragmentShader: string,
  settings: THREE.ShaderMaterialParameters = {},
): THREE.ShaderMaterial {
  return new THREE.ShaderMaterial({ uniforms, vertexShader, fragmentShader, ...settings });
}

export const SEE_THROUGH = {
  transparent: true,
  depthWrite: false,
  side: THREE.DoubleSide,
  forceSinglePass: true,
};
