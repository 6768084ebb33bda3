import { decode } from "@msgpack/msgpack";
import { drawAll } from "./frames.ts";

const cases = decode(await (await fetch("/cases")).arrayBuffer());
postMessage(await drawAll(cases, true).catch((error) => `${error}\n${error.stack}`));
