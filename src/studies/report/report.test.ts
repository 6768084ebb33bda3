import { expect, test } from "vitest";
import { summarizeStudy } from "../summary.ts";
import { playFiles } from "../testing/lab.ts";
import { showEstimate } from "../wording.ts";
import { episodesCsv, summaryCsv } from "./csv.ts";
import { tableLatex } from "./latex.ts";
import { tableMarkdown } from "./markdown.ts";
import { reportHtml } from "./report.ts";

const study = {
  name: "</title><script>alert(1)</script>",
  benchmarks: [{ benchmark: "goal.yaml", name: "[a](b) | *c*\n\\input{d} 5% & $e_f$", sweep: { goal: [0.1, 0.9] } }],
  policies: { "=1+1": "zero", '"><img src=x onerror=alert(1)>': "push.js" },
  n_episodes: 10,
};
const { plan, results } = await playFiles({ "study.yaml": JSON.stringify(study) });
const summary = summarizeStudy(plan, results);

test("the CSV files have a row for each cell and each episode, and no formula", () => {
  const [head, first] = summaryCsv(plan, results).split("\r\n");
  expect(head).toMatch(
    /^policy,benchmark,env_config,env_config.goal,n_episodes,n_success,success_rate,success_rate_low,/,
  );
  expect(first).toMatch(/^'=1\+1,"\[a\].*\$","{""goal"":0.1,""metric"":""success_rate""}",0.1,10,0,0,0,0.2775/s);
  const rows = episodesCsv(plan, results).split("\r\n");
  expect(rows).toHaveLength(42);
  expect(rows[1]).toMatch(
    new RegExp(`^'=1.*,0,0,20,false,false,0,${results[0].result?.episodes[0].state_hash},".*never held`, "s"),
  );
});

test("names stay text in Markdown", () => {
  const [, , head, , row] = tableMarkdown(summary).split("\n");
  expect(head).toBe(String.raw`| Benchmark | Metric | =1+1 | "\>\<img src=x onerror=alert(1)\> |`);
  expect(row).toBe(
    String.raw`| \[a\](b) \| \*c\*\\u000a\\input{d} 5% \& \$e_f\$ (goal = 0.1) | success_rate ↑ | 0.0% [0.0, 27.8] | 100.0% [72.2, 100.0] |`,
  );
});

test("names stay text in LaTeX", () => {
  expect(tableLatex(summary)).toContain(
    String.raw`{[a](b) \textbar{} *c*\textbackslash{}u000a\textbackslash{}input\{d\} 5\% \& \$e\_f\$ (goal = 0.1)} & {success\_rate $\uparrow$} & 0.0\% {\scriptsize [0.0, 27.8]}`,
  );
});

test("names stay text in the report, which names no address", () => {
  const page = reportHtml(plan, results, summary, new Map());
  expect(page).not.toMatch(/<script|<img|https?:|NaN|undefined/);
  for (const part of ["&#60;script&#62;", "Sweeps", "+100.0 points", "is better", "never held"])
    expect(page).toContain(part);
});

test("a metric that only ends like a rate is not shown in per cent", () => {
  const shown = [0.3, 1.3, -0.3].map((value) => showEstimate({ value, ci: null }, "action_rate").value);
  expect(shown).toEqual(["0.3", "1.3", "-0.3"]);
});
