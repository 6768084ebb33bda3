// Prints the CPU seconds of warm steps through a built library. Arguments: the library's address, and a benchmark.
const STEPS = 3000;

const [library, name] = process.argv.slice(2);
const env = await (await import(library)).makeEnv(name);
const actions = Array.from({ length: STEPS }, (_, step) =>
  Array.from(env.actionSpace.low, (_, place) => Math.sin(step / 10 + place)),
);

function play() {
  let [seed, rewards] = [0, 0];
  env.reset({ seed });
  const start = process.cpuUsage();
  for (const action of actions) {
    const { reward, terminated, truncated } = env.step(action);
    rewards += reward;
    if (terminated || truncated) env.reset({ seed: ++seed });
  }
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6, work: rewards };
}

// The first turns share the CPU with the optimiser.
const turns = Array.from({ length: 5 }, play);
console.log(JSON.stringify(turns.reduce((best, turn) => (turn.seconds < best.seconds ? turn : best))));
