import { Option } from "commander";

export function logLevelOption(): Option {
  return new Option("--log-level <level>", "of the JSON lines on standard error")
    .choices(["debug", "info", "error", "silent"])
    .default("info");
}
