import type { Report } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { isRecord, own } from "../../core/values.ts";
import type { FieldSpec, Manifest, MenuMetric } from "../../manifest/manifest.ts";
import { checkManifest } from "../../manifest/validate.ts";
import { menuEntryOf } from "../vocabulary/metrics.ts";

const COPIED = ["metric_direction", "safety_metrics", "version", "license", "citation"];

/** The metrics that need no declaration. `longest` is the most steps that any task can allow, if that is known. */
export function builtInMetrics(spec: Record<string, unknown>, longest: number | undefined): Record<string, MenuMetric> {
  return {
    success_rate: { direction: "higher", desc: "The share of episodes that succeed", worst: 0 },
    episode_reward: { direction: "higher", desc: "The sum of an episode's rewards" },
    episode_length: { direction: "lower", desc: "Control steps in an episode", ...(longest && { worst: longest }) },
    ...(spec.navigation != null && {
      spl: { direction: "higher", desc: "Success weighted by shortest over travelled path length", worst: 0 },
    }),
    ...(spec.collision != null && {
      collision_rate: { direction: "lower", desc: "The share of episodes with a collision", worst: 1 },
    }),
  };
}

const NEEDS: Record<string, string> = { spl: "navigation", collision_rate: "collision" };

function entriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

/** The worst value of a metric would be the best once its direction is reversed. */
function changed({ worst, best, ...entry }: MenuMetric, changes: Record<string, unknown>): Record<string, unknown> {
  const isReversed = (changes.direction ?? entry.direction) !== entry.direction;
  return {
    ...entry,
    ...(!isReversed && { ...(worst !== undefined && { worst }), ...(best !== undefined && { best }) }),
    ...changes,
  };
}

/** The metrics that have a worst by their nature, with it: the shares and the length. */
function boundedMetrics(spec: Record<string, unknown>, longest: number | undefined): Map<string, Partial<MenuMetric>> {
  const owns = entriesOf(spec.metrics).map(
    ([name, metric]) => [name, menuEntryOf({ ...(isRecord(metric) && metric), worst: undefined })] as const,
  );
  return new Map(
    [...owns, ...Object.entries(builtInMetrics(spec, longest))].filter(([, { worst }]) => worst !== undefined),
  );
}

/** A spec's parameters and metrics as a manifest. Its keys have the same paths in both. */
export function checkSpecManifest(
  spec: Record<string, unknown>,
  facts: { name: string; robotField?: FieldSpec; longest?: number },
  report: Report,
): Manifest | undefined {
  const menu = new Map<string, unknown>(Object.entries(builtInMetrics(spec, facts.longest)));
  for (const [name, metric] of entriesOf(spec.metrics)) {
    if (menu.has(name) || Object.hasOwn(NEEDS, name)) {
      const hint = Object.hasOwn(NEEDS, name) ? `The key "${NEEDS[name]}" adds it.` : "Choose another name.";
      report({
        severity: "error",
        code: "reserved-key",
        path: ["metrics", name],
        at: "key",
        message: `${name} is a built-in metric. ${hint}`,
      });
    } else menu.set(name, menuEntryOf(isRecord(metric) ? metric : {}));
  }

  function requireComputed(name: string, path: string[], at: "key" | "value"): void {
    if (menu.has(name)) return;
    const needed = own(NEEDS, name);
    const fault = needed
      ? { message: `${name} needs the key "${needed}".` }
      : unknownWord("metric", name, [...menu.keys()]);
    report({ severity: "error", code: "unknown-metric", path, at, ...fault });
  }
  const { metric_name = "success_rate" } = spec;
  if (typeof metric_name === "string") requireComputed(metric_name, ["metric_name"], "value");
  for (const [name] of entriesOf(spec.safety_metrics)) requireComputed(name, ["safety_metrics", name], "key");
  for (const [name, changes] of entriesOf(spec.metric_menu)) {
    requireComputed(name, ["metric_menu", name], "key");
    if (menu.has(name)) menu.set(name, isRecord(changes) ? changed(menu.get(name) as MenuMetric, changes) : changes);
  }

  // No episode counts as worse than the worst, so a milder one than the true one would hide collisions.
  for (const [name, { direction, worst = 0 }] of boundedMetrics(spec, facts.longest)) {
    const entry = menu.get(name);
    if (!isRecord(entry) || entry.direction !== direction || typeof entry.worst !== "number") continue;
    menu.set(name, {
      ...entry,
      worst: (direction === "lower" ? Math.max : Math.min)(entry.worst, worst),
      // Those of them that should be high are shares, and no declaration lets one pass 1.
      ...(direction === "higher" && typeof entry.best === "number" && { best: Math.min(entry.best, 1) }),
    });
  }

  for (const [name] of entriesOf(spec.safety_metrics)) {
    if ((menu.get(name) as MenuMetric | null | undefined)?.direction !== "higher") continue;
    const message = `A safety metric lowers the score as it grows, but a higher ${name} is better.`;
    report({ severity: "error", code: "bad-direction", path: ["safety_metrics", name], at: "key", message });
  }

  const schema = spec.env_config_schema ?? {};
  const manifest = checkManifest(
    {
      name: facts.name,
      env_config_schema: facts.robotField && isRecord(schema) ? { robot: facts.robotField, ...schema } : schema,
      metric_name,
      metric_menu: spec.metric_menu == null || isRecord(spec.metric_menu) ? Object.fromEntries(menu) : spec.metric_menu,
      ...Object.fromEntries(COPIED.filter((key) => spec[key] != null).map((key) => [key, spec[key]])),
    },
    (finding) => {
      // The faults of an entry that was made from `metrics` are reported there, and an unknown headline above.
      const isOwnMetric =
        finding.path[0] === "metric_menu" &&
        finding.path.length > 1 &&
        !entriesOf(spec.metric_menu).some(([name]) => name === finding.path[1]);
      if (!isOwnMetric && finding.code !== "missing-direction") report(finding);
    },
  );
  const headline = manifest && own(manifest.metric_menu ?? {}, String(metric_name));
  return headline && { ...manifest, metric_direction: headline.direction };
}
