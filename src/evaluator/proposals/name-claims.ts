// A newcomer's name must not be one that results already go by, nor pass for one.
import { BenchwrightError } from "../../core/error.ts";
import type { Services } from "../services.ts";

/** A name, and what it is the name of. */
type Holder = [name: string, what: string];

/** What is left of a name for someone who skims it. */
function skimmed(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, "").replace(/[1i]/g, "l").replaceAll("0", "o");
}

function checkAgainst(name: string, holders: Holder[]): void {
  // Other scripts have letters that look like these, and a slash would make it a suite's member.
  if (!/^[a-z\d][\w.-]{0,63}$/i.test(name)) {
    const rule = "1 to 64 ASCII letters, digits and the signs _ . -, starting with a letter or digit";
    throw new BenchwrightError("bad-name", `A proposed name is ${rule}; got ${JSON.stringify(name)}.`);
  }
  const [held, what] = holders.find(([other]) => skimmed(other.split("/")[0]) === skimmed(name)) ?? [];
  if (held === undefined) return;
  const clash = held === name ? `${name} is` : `${name} could be taken for ${held}, which is`;
  throw new BenchwrightError("name-taken", `${clash} ${what}. Choose another name.`);
}

export async function checkBenchmarkName({ library, store }: Services, name: string): Promise<void> {
  const { builtInSummaries } = await import("../../catalog/built-in.ts");
  checkAgainst(name, [
    ...library.names().map((served): Holder => [served, "served already, and can only be extended"]),
    ...builtInSummaries().map((summary): Holder => [summary.name, "built into Benchwright"]),
    ...store.challenges.list().flatMap((challenge): Holder[] => [
      [challenge.name, "a challenge"],
      [challenge.pinned.task.benchmark, `the benchmark of the challenge ${challenge.name}`],
    ]),
  ]);
}

/** Not even its own benchmark's name, which commands would then read as the challenge. */
export function checkChallengeName({ library, store }: Services, name: string): void {
  checkAgainst(name, [
    ...store.challenges.list().map((challenge): Holder => [challenge.name, "a challenge already"]),
    ...library.names().map((served): Holder => [served, "a served benchmark"]),
  ]);
}
