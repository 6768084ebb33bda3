import type { Diagnostic } from "../../core/diagnostic.ts";
import { problem } from "./problems.ts";

export interface Instruction {
  keyword: string;
  /** Without the brackets, commas and quotes of the JSON form. */
  words: string[];
  line: number;
}

export function readDockerfile(text: string): Instruction[] {
  const instructions: Instruction[] = [];
  let continues = false;
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const parts = line.replace(/\\$/, "").matchAll(/"([^"]*)"|[^\s"[\],]+/g);
    const words = [...parts].map(([word, quoted]) => quoted ?? word);
    if (continues) instructions.at(-1)?.words.push(...words);
    else instructions.push({ keyword: (words[0] ?? "").toUpperCase(), words: words.slice(1), line: index + 1 });
    continues = line.endsWith("\\");
  }
  return instructions;
}

function finalStage(instructions: Instruction[], ...keywords: string[]): Instruction[] {
  const start = instructions.findLastIndex(({ keyword }) => keyword === "FROM");
  return instructions.slice(Math.max(0, start)).filter(({ keyword }) => keywords.includes(keyword));
}

/** The words of the command that the container starts with. */
export function startCommand(instructions: Instruction[]): string[] {
  return ["ENTRYPOINT", "CMD"].flatMap((keyword) => finalStage(instructions, keyword).at(-1)?.words ?? []);
}

function checkPins(instructions: Instruction[]): Diagnostic[] {
  const stages = new Set(["scratch"]);
  return instructions.flatMap(({ keyword, words, line }) => {
    if (keyword !== "FROM") return [];
    const [image = "", , stage = "scratch"] = words.filter((word) => !word.startsWith("--"));
    const isPinned = stages.has(image) || /@sha256:|:[^/:]*[\d$][^/:]*$|^\$/.test(image);
    stages.add(stage);
    return isPinned ? [] : [problem("unpinned-image", `Pin ${image} to a version or a digest.`, line)];
  });
}

/** What can be told without building it. */
export function checkDockerfile(instructions: Instruction[]): Diagnostic[] {
  const problems = checkPins(instructions);
  const user = finalStage(instructions, "USER").at(-1);
  if (!user || /^(root|0)(:|$)/.test(user.words[0]))
    problems.push(problem("root-user", "The container would run as root. End with USER and another user.", user?.line));
  if (!finalStage(instructions, "VOLUME").some(({ words }) => words.some((word) => /^\/submission\/?$/.test(word))))
    problems.push(problem("missing-volume", "Declare the shared volume: VOLUME /submission."));
  const { line } = finalStage(instructions, "ENTRYPOINT", "CMD").at(-1) ?? {};
  const command = startCommand(instructions).join(" ");
  if (command === "") problems.push(problem("missing-entrypoint", "Start the evaluator in an ENTRYPOINT."));
  const download = /\b(npx|curl|wget|git clone|(npm|pip3?|apt-get|conda) (install|ci))\b/.exec(command);
  if (download)
    problems.push(problem("needs-network", `The container must start offline. Move "${download[0]}" to a RUN.`, line));
  return problems;
}

/** Of pip's requirements.txt. Options, addresses and paths are left alone. */
export function checkRequirements(text: string): Diagnostic[] {
  return text.split("\n").flatMap((line, index) => {
    const requirement = line.replace(/[#;].*/, "").trim();
    if (!/^\w/.test(requirement) || /==[^*]+$|[@/]|\.whl$/.test(requirement)) return [];
    const message = `Give "${requirement}" one version with ==, or a later build may score differently.`;
    return problem("unpinned-requirement", message, index + 1, "warning");
  });
}
