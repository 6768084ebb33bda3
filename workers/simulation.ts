import { expose } from "comlink";
import { PreviewHost } from "../src/studio/preview/preview-host.ts";

expose(new PreviewHost());
