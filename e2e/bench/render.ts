// The renderer's speed and memory. Argument: `speed` (the default) or `memory`. Both need ../shared and the asset packs.
const [part = "speed"] = process.argv.slice(2);

if (part === "speed") await import("./render/speed.ts");
else if (part === "memory") await import("./render/memory.ts");
else {
  console.error(`There is no part "${part}". Known: speed, memory.`);
  process.exitCode = 2;
}
