// Resident memory late in a long run against early. Argument: a benchmark that has a reference policy.
import { median, report } from "./figures.ts";
import { builtPool, playSeeds, setupOf } from "./pools.ts";

const [EARLY, LATE] = [1000, 10_000];
/** Episodes between two readings. */
const INTERVAL = 20;
/** No collection is forced, so each figure is the median of so many readings. */
const READINGS = 10;
const MIB = 1024 * 1024;

const [name = "reach"] = process.argv.slice(2);
const setup = await setupOf(name);
const pool = builtPool(2);
const resident: number[] = [];
for (let played = 0; played < LATE; played += INTERVAL) {
  await playSeeds(pool, setup, played, INTERVAL);
  resident.push(process.memoryUsage.rss() / MIB);
}
await pool.close();

const [early, late] = [EARLY, LATE].map((episodes) => median(resident.slice(0, episodes / INTERVAL).slice(-READINGS)));
console.log(`Resident MiB after ${LATE.toLocaleString("en")} episodes against after ${EARLY.toLocaleString("en")}`);
report(`${name}, ${Math.round(late)} against ${Math.round(early)}`, late / early, { most: 1.1 });
