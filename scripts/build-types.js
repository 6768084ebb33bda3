// Writes dist/types: the declarations of src/index.ts, and of the modules that those lead to.
import { rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import ts from "typescript";
import manifest from "../package.json" with { type: "json" };

const ENTRY = resolve("src/index.ts");
const { compilerOptions } = ts.readConfigFile("tsconfig.json", ts.sys.readFile).config;
const program = ts.createProgram([ENTRY], {
  ...ts.convertCompilerOptionsFromJson(compilerOptions, process.cwd()).options,
  ...{ noEmit: false, incremental: false, noCheck: true, declaration: true, emitDeclarationOnly: true },
  ...{ rootDir: process.cwd(), outDir: resolve("dist/types") },
});

rmSync("dist/types", { recursive: true, force: true });
const needed = new Set([ENTRY]);
for (const file of needed) {
  const { emitSkipped } = program.emit(program.getSourceFile(file), (path, text) => {
    ts.sys.writeFile(path, text);
    for (const { fileName: imported } of ts.preProcessFile(text).importedFiles) {
      if (imported.startsWith(".")) needed.add(resolve(dirname(file), imported));
      else if (!Object.keys(manifest.dependencies).some((name) => `${imported}/`.startsWith(`${name}/`)))
        throw new Error(`The public types need ${imported}, through ${file}, but it is not a dependency.`);
    }
  });
  if (emitSkipped) throw new Error(`Cannot write the declarations of ${file}.`);
}
