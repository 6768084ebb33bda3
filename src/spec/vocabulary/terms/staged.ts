import { together } from "../../../env/hooks.ts";
import { declareTerm, EITHER_SIGN } from "../declaration.ts";
import { condition, list, number, optional, record, term, withDefault } from "../value-type.ts";

const stageType = record(
  {
    reward: term("What this stage pays at each step."),
    advance_when: optional(condition("Ends the stage. Required on all but the last.")),
    bonus: withDefault(0, number("", "Paid once, on the step that ends the stage.")),
  },
  "A stage.",
);

export const stagedReward = declareTerm({
  name: "staged_reward",
  desc: "The current stage's reward. At most one stage is passed in a step, and never backwards.",
  args: { stages: list(stageType, "The stages, in order.", { nonEmpty: true }) },
  check({ stages }) {
    const last = stages.length - 1;
    const endless = stages.findIndex((stage) => !stage.advance_when);
    if (endless >= 0 && endless < last) {
      return { code: "missing-key", path: ["stages", endless], message: "Each stage but the last needs advance_when." };
    }
    if (endless === last && stages[last].bonus === 0) return undefined;
    const message = "The last stage never ends, so its advance_when and bonus have no effect.";
    return { severity: "warning", code: "no-effect", path: ["stages", last], message };
  },
  signs: ({ stages }) => stages.flatMap(({ reward, bonus }) => [...(reward.signs ?? EITHER_SIGN), bonus]),
  build(args, stage) {
    const stages = args.stages.map(({ reward, advance_when, bonus }, place) => {
      const pays = reward.build(stage);
      const gate = place < args.stages.length - 1 ? advance_when?.build(stage) : undefined;
      return { pays, gate, bonus, ...together(gate ? [pays, gate] : [pays]) };
    });
    const current = stage.physics.allocateMemory(1);
    const paid = stage.physics.allocateMemory(1);
    return {
      start() {
        current[0] = 0;
        paid[0] = 0;
        stages[0].start();
      },
      advance() {
        const { pays, gate, bonus, advance } = stages[current[0]];
        advance();
        paid[0] = pays.value();
        if (!gate?.holds()) return;
        paid[0] += bonus;
        stages[++current[0]].start();
      },
      value: () => paid[0],
      shapes: () => [],
    };
  },
});
