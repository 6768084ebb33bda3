import { Attempts } from "./attempts.ts";
import { Bundles } from "./bundles.ts";
import { Challenges } from "./challenges.ts";
import type { Database } from "./database.ts";
import { Episodes } from "./episodes.ts";
import { Proposals } from "./proposals.ts";
import { Requests } from "./requests.ts";
import { loadSecrets, type Secrets } from "./secrets.ts";
import { SeedSets } from "./seed-sets.ts";
import { Storage } from "./storage.ts";
import { Tokens } from "./tokens.ts";

/** All that an evaluator keeps. */
export interface Store extends Secrets {
  database: Database;
  tokens: Tokens;
  bundles: Bundles;
  challenges: Challenges;
  seedSets: SeedSets;
  attempts: Attempts;
  requests: Requests;
  episodes: Episodes;
  proposals: Proposals;
}

export async function openStore(database: Database, mibPerSubmitter: number): Promise<Store> {
  const storage = new Storage(database, mibPerSubmitter);
  return {
    ...(await loadSecrets(database)),
    database,
    tokens: new Tokens(database),
    bundles: new Bundles(database, storage),
    challenges: new Challenges(database),
    seedSets: new SeedSets(database),
    attempts: new Attempts(database, storage),
    requests: new Requests(database),
    episodes: new Episodes(database, storage),
    proposals: new Proposals(database, storage),
  };
}
