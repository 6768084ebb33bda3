import { realpathSync } from "node:fs";
import {
  type CallToolResult,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import { BenchwrightError, type ErrorReport, toErrorReport } from "../../core/error.ts";
import { listQuoted } from "../../core/suggest.ts";
import { isFolder } from "../official/read-folder.ts";
import { confinedSource } from "./confined-source.ts";
import { describeTools, TOOLS, type ToolName } from "./declarations.ts";
import { HANDLERS } from "./handlers.ts";
import { followCall } from "./progress.ts";

/** The SDK would answer bad arguments with text alone, so it gets the schema to list but lets them through. */
function listedOnly(schema: Record<string, unknown>): StandardSchemaWithJSON {
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "benchwright", validate: (value) => ({ value }), jsonSchema } };
}

function parseInput(name: ToolName, given: unknown): never {
  const { data, error } = TOOLS[name].input.safeParse(given ?? {});
  if (!error) return data as never;
  const issues = error.issues.map(({ path, message }) => ({ path, message }));
  const lines = issues.map(({ path, message }) => `${[name, ...path].join(".")}: ${message}.`);
  throw new BenchwrightError("bad-arguments", lines.join("\n"), { issues });
}

function explainRefusal(report: ErrorReport, refused: string[], roots: readonly string[]): ErrorReport {
  if (refused.length === 0) return report;
  const code = ["missing-file", "unknown-benchmark"].includes(report.code) ? "outside-folders" : report.code;
  const cause = `Only files inside ${listQuoted(roots)} can be read, which leaves out ${listQuoted(refused)}.`;
  return { ...report, code, message: `${report.message}\n${cause}` };
}

async function callTool(
  name: ToolName,
  given: unknown,
  roots: readonly string[],
  request: ServerContext["mcpReq"],
): Promise<CallToolResult> {
  const files = confinedSource(roots);
  const progress = followCall(request);
  const context = { files, signal: request.signal, report: progress.report };
  let outcome: { status: string };
  try {
    outcome = { status: "success", ...(await HANDLERS[name](parseInput(name, given), context)) };
  } catch (error) {
    outcome = explainRefusal(toErrorReport(error), [...files.refused], roots);
  } finally {
    progress.end();
  }
  const text = JSON.stringify({ ...outcome, ...(files.refused.size > 0 && { refused_paths: [...files.refused] }) });
  return {
    isError: outcome.status === "error",
    structuredContent: JSON.parse(text),
    content: [{ type: "text", text }],
  };
}

/** Serves on standard input and output, until the client closes them. */
export function serveTools(folders: readonly string[]): void {
  const missing = folders.find((folder) => !isFolder(folder));
  if (missing !== undefined) throw new BenchwrightError("missing-folder", `${missing} is not a folder.`);
  const roots = folders.map((folder) => realpathSync(folder));
  const instructions = `Write specs, scenes and script policies inside ${listQuoted(roots)}. No other file can be read.`;

  serveStdio(() => {
    const server = new McpServer({ name: "benchwright", version }, { instructions });
    for (const { name, description, inputSchema } of describeTools()) {
      server.registerTool(name, { description, inputSchema: listedOnly(inputSchema) }, (given, { mcpReq }) =>
        callTool(name, given, roots, mcpReq),
      );
    }
    return server;
  });
}
