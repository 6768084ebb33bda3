// Prints the CPU seconds of warm steps through built libraries, for each turn. Arguments: a benchmark, and the libraries' addresses.
// The sides take short turns in one process, since the machine's speed drifts by more than they differ.
const STEPS = 600;
const TURNS = 40;
/** These share the CPU with the optimiser. */
const WARM_UP_TURNS = 20;

const [name, ...libraries] = process.argv.slice(2);
const envs = [];
for (const library of libraries) envs.push(await (await import(library)).makeEnv(name));
const actions = Array.from({ length: STEPS }, (_, step) =>
  Array.from(envs[0].actionSpace.low, (_, place) => Math.sin(step / 10 + place)),
);

function play(env) {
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

const turns = Array.from({ length: WARM_UP_TURNS + TURNS }, () => envs.map(play));
console.log(JSON.stringify(turns.slice(WARM_UP_TURNS)));
