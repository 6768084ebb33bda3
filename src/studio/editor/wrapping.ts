import { MonospaceLineBreaksComputerFactory } from "monaco-editor/editor/common/viewModel/monospaceLineBreaksComputer";
import { keepTogether } from "./keep-together.ts";

/** Monaco's options only name characters to wrap at, so its line breaker is shown a text with fewer spaces. */
export function wrapBetweenValues(): void {
  const { prototype } = MonospaceLineBreaksComputerFactory;
  const create = prototype.createLineBreaksComputer;
  prototype.createLineBreaksComputer = function (lines, font, tabSize, columns, ...rest) {
    function getLineContent(lineNumber: number): string {
      const line = lines.getLineContent(lineNumber);
      // A wrapped row is indented by two tabs more than its line.
      const room = columns - line.search(/\S/) - 2 * tabSize;
      return columns > 0 && line.length > columns ? keepTogether(line, room) : line;
    }
    const getLineInjectedText = (lineNumber: number): unknown => lines.getLineInjectedText(lineNumber);
    const computer = create.call(this, { getLineContent, getLineInjectedText }, font, tabSize, columns, ...rest);
    // The breaks of another width are of another text, so none are passed on.
    return { ...computer, addRequest: (lineNumber) => computer.addRequest(lineNumber, null) };
  };
}
