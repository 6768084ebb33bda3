import type { Manifest } from "../../manifest/manifest.ts";
import type { Challenge } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import type { PreviewedBenchmark } from "../preview/preview-store.ts";
import type { Connection } from "./evaluator-store.ts";

/** What a policy can be scored on. */
export type Subject = { id: string; title: string } & (
  | { kind: "edited"; manifest: Manifest }
  | { kind: "challenge"; challenge: Challenge }
  | { kind: "served"; manifest: Manifest }
);

const manifests = new WeakMap<object, Manifest>();

export function listSubjects({ info, challenges, benchmarks }: Connection, edited?: PreviewedBenchmark): Subject[] {
  const subjects: Subject[] = [];
  if (edited && (info.acceptsOwnBenchmarks || edited.bundle.provider !== "spec"))
    subjects.push({
      kind: "edited",
      id: "edited",
      title: edited.file ? `${edited.summary.name}, as edited` : edited.summary.name,
      manifest: edited.manifest,
    });
  for (const challenge of challenges)
    subjects.push({ kind: "challenge", id: `challenge:${challenge.name}`, title: challenge.name, challenge });
  for (const benchmark of benchmarks)
    subjects.push({
      kind: "served",
      id: `served:${benchmark.name}`,
      title: benchmark.name,
      get manifest(): Manifest {
        if (!manifests.has(benchmark)) manifests.set(benchmark, JSON.parse(benchmark.manifestJson));
        return manifests.get(benchmark) as Manifest;
      },
    });
  return subjects;
}

/** The subject with that id; the first one until the user has chosen. */
export function chosenSubject(
  connection: Connection,
  edited: PreviewedBenchmark | undefined,
  id: string,
): Subject | undefined {
  const subjects = listSubjects(connection, edited);
  return id === "" ? subjects[0] : subjects.find((subject) => subject.id === id);
}
