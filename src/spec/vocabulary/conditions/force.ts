import { shapesOf } from "../../../env/clause.ts";
import type { SceneFacts } from "../../../env/scene/names.ts";
import { pressingForce, withOther } from "../../../env/scene/part.ts";
import { inner } from "../../../math/vector.ts";
import {
  type ArgumentFault,
  type Declaration,
  declareCondition,
  type LiveCondition,
  strictly,
} from "../declaration.ts";
import { name, number, optional } from "../value-type.ts";
import { cannotTouch } from "./contact.ts";

function lacksElement(
  { sensor, element }: { sensor: number; element?: number },
  { index }: SceneFacts,
): ArgumentFault | undefined {
  const { size } = index.sensors[sensor];
  if (element === undefined || element < size) return undefined;
  return {
    code: "out-of-range",
    path: ["element"],
    message: `The sensor has size ${size}, and elements count from 0.`,
  };
}

function sensorBeyond(word: "above" | "below", sign: 1 | -1): Declaration<LiveCondition> {
  return declareCondition({
    name: `sensor_${word}`,
    desc: `A sensor's reading is ${word} \`value\`. Of a sensor with several elements it takes their length, or one of them.`,
    unit: "the sensor's unit",
    args: {
      sensor: name("sensor", "One of the scene's sensors."),
      value: number("the sensor's", "The threshold."),
      element: optional(number("", "Which element is read, from 0.", { min: 0, integer: true })),
    },
    check: lacksElement,
    build({ sensor, value, element }, { physics }) {
      const { address, size } = physics.index.sensors[sensor];
      function reading(): number {
        const { sensordata } = physics.data;
        if (size === 1 || element !== undefined) return sensordata[address + (element ?? 0)];
        return Math.sqrt(inner(sensordata, address, sensordata, address, size));
      }
      return {
        ...strictly(
          () => sign * (reading() - value),
          () => [],
        ),
        unit: "",
      };
    },
  });
}

export const sensorAbove = sensorBeyond("above", 1);
export const sensorBelow = sensorBeyond("below", -1);

export const contactForceAbove = declareCondition({
  name: "contact_force_above",
  desc: "The normal forces between the body and `other` add up to more than `force`.",
  unit: "N",
  args: {
    body: name("part", "A body with those below it, a geom, or `robot` for all of the robot."),
    force: number("N", "The threshold.", { min: 0 }),
    other: optional(name("part", "What presses on it. By default, anything else.")),
  },
  check: ({ body, other }) => cannotTouch({ body, ...(other && { other }) }),
  build({ body, force, other }, { physics }) {
    const [a, b] = withOther(physics.index, body, other);
    return strictly(
      () => pressingForce(physics, a, b) - force,
      () => shapesOf(physics.index, a, ...(other ? [b] : [])),
    );
  },
});
