import { createServer, createServerModuleRunner } from "vite";
import { assemblyScriptPlugin } from "./assemblyscript-plugin.js";

/**
 * Runs TypeScript files of this project, in order, on a Node that cannot.
 * @param {string[]} files
 * @returns {Promise<void>}
 */
export async function runModules(files) {
  const server = await createServer({
    configFile: false,
    publicDir: false,
    plugins: [assemblyScriptPlugin()],
    logLevel: "warn",
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, ws: false, watch: null },
  });
  const runner = createServerModuleRunner(server.environments.ssr, { hmr: false });
  try {
    for (const file of files) await runner.import(file);
  } finally {
    await runner.close();
    await server.close();
  }
}
