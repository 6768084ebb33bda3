import {
  javascriptDefaults,
  ModuleKind,
  ScriptTarget,
  typescriptDefaults,
} from "monaco-editor/languages/features/typescript/register";
import { decodeText } from "../../files/file-source.ts";
import { ask } from "../language/language-client.ts";
import { languageOf } from "../language/languages.ts";
import { type Problem, reportProblems } from "../language/problems.ts";
import { usePreview } from "../preview/preview-store.ts";
import { isEditable } from "../workspace/contents.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { pathOf, TYPESCRIPT_SOURCE, uriOf } from "./models.ts";
import { monaco } from "./monaco.ts";
import { policyDeclarations } from "./policy-declarations.ts";

/** Values of TypeScript's own enums, which Monaco's copies predate. */
const BUNDLER_RESOLUTION = 100;
const EVERY_FILE_IS_A_MODULE = 3;

let describedFor: unknown[] = [];
let listed = "[]";

function offerLibraries(declarations: string): void {
  const { files, tabs } = useWorkspace.getState();
  const importable = [...files].filter(
    ([path, bytes]) => languageOf(path).role === "script" && !tabs.includes(path) && isEditable(path, bytes),
  );
  const libraries = [
    { filePath: "file:///types/benchwright.d.ts", content: declarations },
    ...importable.map(([path, bytes]) => ({ filePath: uriOf(path).toString(), content: decodeText(bytes) })),
  ];
  // Monaco makes a model of any library that a diagnostic points into, and from then on reads that instead.
  for (const { filePath, content } of libraries) {
    const model = monaco.editor.getModel(monaco.Uri.parse(filePath));
    if (model && model.getValue() !== content) model.setValue(content);
  }
  typescriptDefaults.setExtraLibs(libraries);
  javascriptDefaults.setExtraLibs(libraries);
}

/** While a script is open, keeps its types those of the previewed benchmark. */
async function refresh(): Promise<void> {
  const { benchmark, envConfig } = usePreview.getState();
  const { tabs, active } = useWorkspace.getState();
  if (languageOf(active ?? "").role !== "script") return;
  const inputs = [benchmark?.digest, envConfig, tabs.join(), active];
  if (inputs.every((input, place) => input === describedFor[place])) return;
  describedFor = inputs;
  // A benchmark that cannot start is reported by the viewport; its policies get the general types.
  const spaces = benchmark && (await ask("spacesOf", benchmark.bundle, envConfig).catch(() => undefined));
  if (describedFor === inputs) offerLibraries(policyDeclarations(spaces));
}

function listProblems(): void {
  const problems = monaco.editor
    .getModelMarkers({})
    .filter(({ owner, severity }) => /^(type|java)script$/.test(owner) && severity >= monaco.MarkerSeverity.Warning)
    .filter(({ resource }) => useWorkspace.getState().tabs.includes(pathOf(resource)))
    .map(
      (marker): Problem => ({
        file: pathOf(marker.resource),
        severity: marker.severity === monaco.MarkerSeverity.Error ? "error" : "warning",
        code: `ts${marker.code}`,
        message: marker.message,
        line: marker.startLineNumber,
        column: marker.startColumn,
        endLine: marker.endLineNumber,
        endColumn: marker.endColumn,
      }),
    );
  // Reporting redraws markers, which would call this again.
  const summary = JSON.stringify(problems);
  if (summary === listed) return;
  listed = summary;
  reportProblems(TYPESCRIPT_SOURCE, problems);
}

/** TypeScript itself loads only once a script is opened. */
export function provideScriptTypes(): void {
  for (const defaults of [typescriptDefaults, javascriptDefaults]) {
    defaults.setCompilerOptions({
      target: ScriptTarget.ESNext,
      module: ModuleKind.ESNext,
      moduleResolution: BUNDLER_RESOLUTION as never,
      moduleDetection: EVERY_FILE_IS_A_MODULE,
      // The sandbox has no DOM.
      lib: ["lib.es2023.d.ts"],
      allowJs: true,
      allowNonTsExtensions: true,
      allowImportingTsExtensions: true,
      noEmit: true,
      strict: false,
    });
  }
  offerLibraries(policyDeclarations());
  usePreview.subscribe(refresh);
  useWorkspace.subscribe(refresh);
  monaco.editor.onDidChangeMarkers(listProblems);
  refresh();
}
