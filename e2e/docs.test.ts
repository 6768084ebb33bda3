import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const DOCS = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));

const prose = (page: string) => readFileSync(page, "utf8").replace(/^```[\s\S]*?^```$/gm, "");

/** As GitHub makes them of headings. */
function anchors(page: string) {
  return [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function links(page: string) {
  return [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test("every link in the docs leads to a file and a heading that exist", () => {
  const all = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...DOCS].flatMap(links);
  expect(all.length).toBeGreaterThan(DOCS.length);
  expect(
    all.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchors(target).includes(anchor))),
  ).toEqual([]);
});

test("the README lists every page", () => {
  const listed = links("README.md").map(({ target }) => target);
  expect(DOCS.filter((page) => !listed.includes(page))).toEqual([]);
});
