import { expect, test } from "vitest";
import { checkManifestEdit } from "./manifest-edit.ts";

const arm = { values: ["a", "b"], default: "a", desc: "Arm" };
const mass = { type: "float", range: [1, 2], default: 1, desc: "Mass", when: { arm: "a" } };
const SERVED = { env_config_schema: { arm, mass }, metric_name: "success_rate", metric_direction: "higher" };

function check(edit) {
  const codes = [];
  return { manifest: checkManifestEdit(SERVED, edit, ({ code }) => codes.push(code)), codes };
}

test("an edit, bare or wrapped, replaces its fields and keeps the others", () => {
  const wider = { mass: { ...mass, range: [1, 5] } };
  for (const edit of [wider, { ...SERVED, env_config_schema: wider }])
    expect(check(edit)).toMatchObject({ manifest: { env_config_schema: { arm, ...wider } }, codes: [] });
});

test.each([
  ["unknown-attribute", { mass: { ...mass, defualt: 1 } }],
  ["not-an-extension", { arm: { ...arm, values: ["a"] } }],
  ["new-field", { wind: { type: "float", default: 0, desc: "Wind" } }],
  ["not-a-field", { env_config_schema: {}, metric_menu: { spl: { direction: "higher", desc: "SPL" } } }],
  ["no-change", { arm }],
])("%s", (code, edit) => {
  expect(check(edit)).toEqual({ manifest: undefined, codes: [code] });
});
