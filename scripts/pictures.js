// Draws the gallery's pictures and the README's screenshot with the built studio.
import { runModules } from "./run-module.js";

await runModules(["e2e/pictures/draw.ts"]);
