import address from "@mujoco/mujoco/mujoco.wasm?url";

export async function readEngineWasm(): Promise<BufferSource> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered with status ${response.status}`);
  return response.arrayBuffer();
}
