// Turns a request into what it proposes, with the validator that publishing and `lint` use.
import { BenchwrightError, messageOf } from "../../core/error.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { checkManifestEdit } from "../../manifest/manifest-edit.ts";
import type { ManifestEdit, ProposedTask, ProposeRequest } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { orRefuse } from "../findings.ts";
import type { HostedBenchmark } from "../hosting/hosted.ts";
import { checkExtension } from "../hosting/library.ts";
import { pinTask } from "../official/pin-task.ts";
import { notAllowed } from "../rpc/access.ts";
import { toBundle } from "../rpc/benchmark-calls.ts";
import type { Services } from "../services.ts";
import type { ProposalContent } from "../store/proposals.ts";
import type { Caller } from "../store/tokens.ts";
import { withFields } from "./edit-spec.ts";
import { checkBenchmarkName, checkChallengeName } from "./name-claims.ts";
import { versionOf } from "./review.ts";

const LONGEST_MANIFEST_EDIT = 256 * 1024;

/** `bundle` is still to be stored. */
export interface Draft {
  content: ProposalContent;
  bundle?: BenchmarkBundle;
}

export function badProposal(message: string): BenchwrightError {
  return new BenchwrightError("bad-proposal", message);
}

function baseOf({ library }: Services, served: HostedBenchmark): ProposalContent["base"] {
  const { summary, manifest } = served;
  return { name: summary.name, version: versionOf(served), manifest, bundleId: library.keep(served) };
}

function open(services: Services, caller: Caller, bundle: BenchmarkBundle): Promise<HostedBenchmark> {
  if (caller.role !== "harness" && !services.acceptsOwnBenchmarks)
    throw notAllowed("This evaluator loads no benchmark of a submitter's. Only tasks can be proposed to it.");
  if (/\.(py|m?[jt]s)(:\w+)?$/i.test(bundle.entry))
    throw badProposal(
      `${bundle.entry} is code. A proposal is a spec or a suite; only an operator can serve an adapter.`,
    );
  return services.library.bring(bundle, caller.account);
}

/** Its bundle has only the files that the validator read. Whatever else was sent is dropped. */
function draftOf(kind: "benchmark" | "extension", { summary, digest, manifest, bundle }: HostedBenchmark): Draft {
  return { content: { kind, name: summary.name, digest, manifest }, bundle };
}

async function draftBenchmark(services: Services, benchmark: HostedBenchmark): Promise<Draft> {
  await checkBenchmarkName(services, benchmark.summary.name);
  return draftOf("benchmark", benchmark);
}

async function findExtensible({ library }: Services, given: string): Promise<HostedBenchmark> {
  const served = await library.get(given);
  // No name stands for the only benchmark that is served.
  const name = given || served.summary.name;
  if (library.isFixed(name)) throw badProposal(`${name} is served from the operator's file, and only changes there.`);
  if (name.includes("/") || served.bundle?.provider !== "spec")
    throw badProposal(`${name} is not a spec or a suite file by itself, so it cannot be extended.`);
  return served;
}

async function draftExtension(services: Services, next: HostedBenchmark, served: HostedBenchmark): Promise<Draft> {
  checkExtension(served, next);
  if (versionOf(next) === versionOf(served)) throw badProposal(`This is the ${next.summary.name} that is served.`);
  const { content, bundle } = draftOf("extension", next);
  return { content: { ...content, base: baseOf(services, served) }, bundle };
}

function parseEdit(json: string): unknown {
  if (json.length > LONGEST_MANIFEST_EDIT)
    throw new BenchwrightError("size-limit", `A manifest's edit has at most ${LONGEST_MANIFEST_EDIT} characters.`);
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new BenchwrightError("bad-manifest", `manifest_json is not JSON: ${messageOf(error)}.`);
  }
}

async function draftEdit(services: Services, caller: Caller, edit: ManifestEdit): Promise<Draft> {
  const served = await findExtensible(services, edit.benchmark);
  const fields = parseEdit(edit.manifestJson);
  const manifest = orRefuse("bad-manifest", "manifest", (report) => checkManifestEdit(served.manifest, fields, report));
  const next = await open(services, caller, withFields(served.bundle as BenchmarkBundle, served.manifest, manifest));
  return draftExtension(services, next, served);
}

async function draftTask(services: Services, { name, task, quota }: ProposedTask): Promise<Draft> {
  if (!task || task.benchmarkFiles)
    throw badProposal("A proposed task names a benchmark that is served. Propose its benchmark first.");
  checkChallengeName(services, name);
  const served = await services.library.get(task.benchmark);
  const pinned = await pinTask(services, served, task, { isRanked: true });
  const { digest, bundleId } = pinned;
  const base = baseOf(services, served);
  return { content: { kind: "task", name, digest, manifest: served.manifest, bundleId, base, pinned, quota } };
}

export async function draft(services: Services, caller: Caller, sent: ProposeRequest["content"]): Promise<Draft> {
  switch (sent.case) {
    case "benchmark":
      return draftBenchmark(services, await open(services, caller, toBundle(sent.value)));
    case "extension": {
      const next = await open(services, caller, toBundle(sent.value));
      return draftExtension(services, next, await findExtensible(services, next.summary.name));
    }
    case "manifest":
      return draftEdit(services, caller, sent.value);
    case "task":
      return draftTask(services, sent.value);
    default:
      throw badProposal("The request proposes nothing.");
  }
}
