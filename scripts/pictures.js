// Draws the pictures of the gallery, the README and the tutorial with the built studio.
import { runModules } from "./run-module.js";

await runModules(["e2e/pictures/draw.ts"]);
