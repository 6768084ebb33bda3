/** A place in the rasteriser's memory. */
export type Address = number;

/** The exports of raster/index.ts, where each is described. */
export interface Rasteriser {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Address;
  createMesh(vertices: Address, vertexCount: number, triangles: Address, triangleCount: number): Address;
  freeMesh(mesh: Address): void;
  createTexture(
    rgba: Address,
    width: number,
    height: number,
    faceCount: number,
    isCube: boolean,
    isDecoded: boolean,
  ): Address;
  freeTexture(texture: Address): void;

  setShortcuts(areTaken: boolean): void;
  setPicture(width: number, height: number, multisamples: boolean): void;
  setShadows(size: number, onlyBackFaces: boolean): void;
  setView(view: number, x: number, y: number, z: number, nearest: number, farthest: number): void;
  setViewParallel(view: number, backX: number, backY: number, backZ: number): void;
  setViewRow(view: number, row: number, x: number, y: number, z: number, offset: number): void;

  clearLights(): void;
  addLight(directionX: number, directionY: number, directionZ: number, castsShadows: boolean): Address;
  setAmbient(light: Address, red: number, green: number, blue: number): void;
  setDiffuse(light: Address, red: number, green: number, blue: number): void;
  setSpecular(light: Address, red: number, green: number, blue: number): void;
  setSpot(light: Address, x: number, y: number, z: number, cutoffCosine: number, exponent: number): void;
  setAttenuation(light: Address, constant: number, linear: number, quadratic: number): void;

  clearDraws(): void;
  addDraw(mesh: Address, flags: number, label: number): Address;
  setRotation(draw: Address, ...rows: number[]): void;
  setPlace(draw: Address, x: number, y: number, z: number, scaleX: number, scaleY: number, scaleZ: number): void;
  setMaterial(
    draw: Address,
    ...values: [...rgba: number[], emission: number, specular: number, exponent: number]
  ): void;
  setTexture(draw: Address, texture: Address, scaleX: number, scaleY: number, scaleZ: number, offset: number): void;

  drawShapes(): void;
  drawColours(reflectance: number): void;
  readColours(): Address;
  readNearness(): Address;
  readLabels(): Address;
}

let current: Promise<Rasteriser> | undefined;

async function instantiate(): Promise<Rasteriser> {
  const { default: base64 } = await import("./raster/index.ts?assemblyscript");
  const { instance } = await WebAssembly.instantiate(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  return instance.exports as unknown as Rasteriser;
}

/** This thread's rasteriser. It loads on first use. */
export function loadRasteriser(): Promise<Rasteriser> {
  current ??= instantiate().catch((error) => {
    current = undefined;
    throw error;
  });
  return current;
}
