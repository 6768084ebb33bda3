/** Entry n takes a database from version n to n + 1. A released entry never changes. */
export const MIGRATIONS = [
  `
  CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);

  CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    account TEXT NOT NULL,
    env_id TEXT,
    transient INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    revoked_at TEXT,
    env_closed_at TEXT
  );
  CREATE INDEX tokens_by_env ON tokens (env_id);
  CREATE INDEX tokens_by_closing ON tokens (env_closed_at);

  CREATE TABLE bundles (id TEXT PRIMARY KEY, data BLOB NOT NULL);
  CREATE TABLE published (name TEXT PRIMARY KEY, bundle_id TEXT NOT NULL REFERENCES bundles);

  CREATE TABLE challenges (
    name TEXT PRIMARY KEY,
    pinned TEXT NOT NULL,
    quota INTEGER NOT NULL,
    opens_at TEXT,
    closes_at TEXT,
    withhold_results INTEGER NOT NULL
  );

  CREATE TABLE seed_sets (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    challenge TEXT REFERENCES challenges,
    benchmark TEXT NOT NULL,
    created_at TEXT NOT NULL,
    retired_at TEXT
  );
  CREATE UNIQUE INDEX current_seed_sets ON seed_sets (scope) WHERE retired_at IS NULL;

  CREATE TABLE attempts (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    env_id TEXT NOT NULL UNIQUE,
    submitter TEXT NOT NULL,
    challenge TEXT REFERENCES challenges,
    scope TEXT NOT NULL,
    pinned TEXT NOT NULL,
    state TEXT NOT NULL,
    mode TEXT,
    seed_set TEXT REFERENCES seed_sets,
    policy_digest TEXT,
    -- Which of the submitter's charged attempts in its scope this is. NULL where it is not charged.
    number INTEGER,
    restarts INTEGER NOT NULL DEFAULT 0,
    -- Whether what it stores counts against its submitter's storage.
    metered INTEGER NOT NULL,
    -- The class of the error that ended it among its hidden episodes.
    failure TEXT,
    reason TEXT,
    receipt TEXT,
    created_at TEXT NOT NULL,
    finished_at TEXT
  );
  CREATE INDEX attempts_by_submitter ON attempts (submitter, scope);
  CREATE INDEX attempts_by_seed_set ON attempts (seed_set);
  CREATE INDEX unfinished_attempts ON attempts (position) WHERE finished_at IS NULL;

  CREATE TABLE storage (submitter TEXT PRIMARY KEY, bytes INTEGER NOT NULL);

  CREATE TABLE submissions (attempt_id TEXT PRIMARY KEY REFERENCES attempts (id), data BLOB NOT NULL);

  CREATE TABLE episodes (
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    scenario INTEGER NOT NULL,
    episode INTEGER NOT NULL,
    outcome BLOB NOT NULL,
    actions_digest TEXT NOT NULL,
    actions BLOB NOT NULL,
    PRIMARY KEY (attempt_id, scenario, episode)
  );
  `,
  `
  -- NULL until official/upgrade.ts has opened the challenge's benchmark.
  ALTER TABLE challenges ADD COLUMN reference_digests TEXT;

  -- From here on "number" is which of the submitter's tries at the benchmark it is, and a refund leaves it.
  ALTER TABLE attempts ADD COLUMN benchmark TEXT NOT NULL DEFAULT '';
  ALTER TABLE attempts ADD COLUMN charged INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE attempts ADD COLUMN unranked INTEGER NOT NULL DEFAULT 0;
  UPDATE attempts SET
    benchmark = pinned ->> '$.task.benchmark',
    charged = number IS NOT NULL,
    unranked = challenge IS NOT NULL AND ifnull(policy_digest, '') GLOB 'builtin:reference*',
    metered = metered AND NOT (number IS NOT NULL AND mode = 'batch'
      AND EXISTS (SELECT 1 FROM challenges WHERE name = challenge AND withhold_results));
  CREATE INDEX attempts_by_benchmark ON attempts (submitter, benchmark, number);

  -- Every try that has no signed number gets its place among all, the refunded ones too.
  UPDATE attempts SET number = tries.place FROM (
    SELECT id, row_number() OVER (PARTITION BY submitter, benchmark ORDER BY position) AS place FROM attempts
    WHERE charged OR failure IS NOT NULL OR (mode = 'interactive' AND seed_set IS NOT NULL)
      OR EXISTS (SELECT 1 FROM episodes WHERE attempt_id = attempts.id)
  ) AS tries WHERE tries.id = attempts.id AND receipt IS NULL;

  -- One that is still to be signed must not repeat a number that was.
  UPDATE attempts SET number = clashes.place FROM (
    SELECT id, row_number() OVER (PARTITION BY submitter, benchmark ORDER BY position)
      + (SELECT max(number) FROM attempts WHERE submitter = open.submitter AND benchmark = open.benchmark) AS place
    FROM attempts AS open WHERE finished_at IS NULL AND EXISTS (SELECT 1 FROM attempts
      WHERE submitter = open.submitter AND benchmark = open.benchmark AND number = open.number AND receipt IS NOT NULL)
  ) AS clashes WHERE clashes.id = attempts.id;
  `,
  `
  ALTER TABLE attempts ADD COLUMN policy_name TEXT;

  -- The attempt that each Submit with a request_id made, and a digest of what it asked for.
  CREATE TABLE requests (
    submitter TEXT NOT NULL,
    id TEXT NOT NULL,
    digest TEXT NOT NULL,
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    PRIMARY KEY (submitter, id)
  );
  `,
  `
  CREATE TABLE proposals (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    submitter TEXT NOT NULL,
    request_digest TEXT NOT NULL,
    description TEXT NOT NULL,
    content TEXT NOT NULL,
    state TEXT NOT NULL,
    precheck TEXT,
    comment TEXT,
    decided_by TEXT,
    created_at TEXT NOT NULL,
    decided_at TEXT
  );
  CREATE INDEX proposals_by_submitter ON proposals (submitter, created_at);
  `,
];
