import { stat } from "node:fs/promises";
import { BenchwrightError } from "../core/error.ts";
import { loadHdf5 } from "./hdf5.node.ts";

/** What a robomimic dataset says of its env. Errors call the file `name`. */
export async function readEnvArgs(path: string, name: string): Promise<unknown> {
  const facts = await stat(path).catch(() => undefined);
  if (!facts?.isFile()) throw new BenchwrightError("missing-file", `Cannot find the dataset ${name}.`);
  const { File, Group, Module } = await loadHdf5();
  let cause = "it is not HDF5, or is damaged or being written";
  try {
    const file = new File(path, "r");
    try {
      cause = "it has no group data with the attribute env_args, in JSON";
      // A link in the file could lead to any other file.
      const data = file.get_type("data") === Module.H5G_GROUP && file.get("data");
      if (!(data instanceof Group)) throw new Error(cause);
      return JSON.parse(String(data.get_attribute("env_args", true)));
    } finally {
      file.close();
    }
  } catch {
    // The library's own message is a stack of its calls, with the file's whole path.
    throw new BenchwrightError("unreadable-file", `${name} is not a robomimic dataset: ${cause}.`);
  }
}
