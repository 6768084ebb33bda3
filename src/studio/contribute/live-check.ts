// What the form would send, and what the evaluator's own validators say of it.
import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import { Document, visit } from "yaml";
import { type Finding, hasErrors } from "../../core/diagnostic.ts";
import { own } from "../../core/values.ts";
import { parseDocument } from "../../document/parse.ts";
import { lossesOfExtension } from "../../manifest/extension.ts";
import { taskForm } from "../../manifest/form.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { checkManifestEdit } from "../../manifest/manifest-edit.ts";
import { checkTask } from "../../manifest/task.ts";
import type { ProposeRequestSchema } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import type { Analysis } from "../language/analyse.ts";
import type { Connection } from "../submit/evaluator-store.ts";
import type { Draft } from "./contribute-store.ts";
import type { ShownFinding } from "./Findings.tsx";

export interface LiveCheck {
  findings: ShownFinding[];
  /** Only where there is no error. */
  content?: MessageInitShape<typeof ProposeRequestSchema>["content"];
  manifests?: { before?: Manifest; after: Manifest };
}

export interface Edited extends Analysis {
  file: string;
}

function refused(message: string): LiveCheck {
  return { findings: [{ severity: "error", message }] };
}

export function servedManifest({ benchmarks }: Connection, name: string): Manifest | undefined {
  const served = benchmarks.find((each) => each.name === name);
  return served && JSON.parse(served.manifestJson);
}

/** As typed, or else the served fields. */
export function manifestText({ manifests, benchmark }: Draft, served: Manifest): string {
  const document = new Document(served.env_config_schema);
  visit(document, {
    Seq(_, list) {
      list.flow = true;
    },
  });
  return own(manifests, benchmark) ?? document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}

function checkFiles(form: "benchmark" | "extension", connection: Connection, edited: Edited | undefined): LiveCheck {
  if (!edited || !["spec", "suite", "bddl"].includes(edited.kind))
    return refused("Open the benchmark's spec or suite file in the editor.");
  const { benchmark, diagnostics, file } = edited;
  const findings = diagnostics.map((diagnostic) => ({ ...diagnostic, file }));
  if (!benchmark || hasErrors(diagnostics)) return { findings };
  const { name } = benchmark.summary;
  const before = servedManifest(connection, name);
  if (form === "benchmark" && before)
    return refused(`${name} is served already. Give yours another name, or propose it as an extension.`);
  if (form === "extension" && !before)
    return refused(`This evaluator serves no ${name}. Propose it as a new benchmark.`);
  const losses = before ? lossesOfExtension(before, benchmark.manifest) : [];
  if (losses.length > 0)
    return refused(`Tasks written for ${name} must keep working, but this version ${losses.join("; ")}.`);
  const content = { case: form, value: toBenchmarkFiles(benchmark.bundle) };
  return { findings, content, manifests: { before, after: benchmark.manifest } };
}

function checkFields(draft: Draft, before: Manifest): LiveCheck {
  const { value, diagnostics } = parseDocument(manifestText(draft, before), "");
  if (hasErrors(diagnostics)) return { findings: [...diagnostics] };
  const found: Finding[] = [];
  const after = checkManifestEdit(before, value, (finding) => found.push(finding));
  const findings = found.map((finding) => ({ ...finding, file: finding.path.slice(1).join(".") }));
  if (!after) return { findings };
  const edit = { benchmark: draft.benchmark, manifestJson: JSON.stringify(value) };
  return { findings, content: { case: "manifest", value: edit }, manifests: { before, after } };
}

function checkTerms(draft: Draft, connection: Connection, manifest: Manifest): LiveCheck {
  const { benchmark, nEpisodes, target, baseline, quota } = draft;
  const name = draft.challenge.trim();
  if (name === "") return refused("Name the challenge that this task is to become.");
  if (connection.challenges.some((challenge) => challenge.name === name))
    return refused(`There is already a challenge named ${name}.`);
  const envConfig = taskForm(manifest, draft.envConfig).config as JsonObject;
  const findings: Finding[] = [];
  const written = { benchmark, env_config: envConfig, n_episodes: nEpisodes, target, baseline };
  if (!checkTask(written, manifest, (finding) => findings.push(finding))) return { findings };
  const task = { benchmark, envConfig, nEpisodes, target, baseline };
  return { findings, content: { case: "task", value: { name, task, quota } } };
}

export function checkDraft(draft: Draft, connection: Connection, edited: Edited | undefined): LiveCheck {
  if (draft.form === "benchmark" || draft.form === "extension") return checkFiles(draft.form, connection, edited);
  const served = servedManifest(connection, draft.benchmark);
  if (!served) return refused("Choose one of the evaluator's benchmarks.");
  return draft.form === "manifest" ? checkFields(draft, served) : checkTerms(draft, connection, served);
}
