import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("mcp")
    .description("serve tools for agents, over the Model Context Protocol on standard input and output")
    .argument("[dir...]", "the only folders that the tools may read; relative paths count from the first", ["."])
    .action(async (folders: string[]) => (await import("../mcp/server.ts")).serveTools(folders));
}
