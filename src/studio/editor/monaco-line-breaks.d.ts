// Not among Monaco's public types. e2e/studio/looks.spec.ts fails if an upgrade changes it.
declare module "monaco-editor/editor/common/viewModel/monospaceLineBreaksComputer" {
  export class MonospaceLineBreaksComputerFactory {
    createLineBreaksComputer(
      lines: { getLineContent(lineNumber: number): string; getLineInjectedText(lineNumber: number): unknown },
      font: unknown,
      tabSize: number,
      columns: number,
      ...rest: unknown[]
    ): { addRequest(lineNumber: number, earlierBreaks: unknown): void; finalize(): unknown[] };
  }
}
