import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { HARNESS_TOKEN, startServer } from "./studio/support/server.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";

test("it starts although its usual port and its database are taken, but not on a named port that is", async () => {
  // Where this fails, another program has taken the port for us.
  const squatter = createServer().listen(5180, "127.0.0.1");
  await once(squatter, "listening").catch(() => {});
  const env = { BENCHWRIGHT_HOME: scratchFolder() };
  const first = await startServer(["studio"], env);
  const second = await startServer(["studio"], env);
  try {
    expect(new Set([5180, ...[first, second].map(({ url }) => Number(new URL(url).port))]).size).toBe(3);
    const page = await fetch(second.url);
    expect(page.headers.get("content-security-policy")).toBe("frame-ancestors 'none'");
    expect(await page.text()).toContain("script-src 'self';");
    expect((await fetch(`${first.origin}/api/folder`)).status).toBe(404);
    const refused = await benchwright(["studio", "--json", "--port", new URL(first.url).port]);
    expect(refused.json()).toMatchObject({ code: "port-in-use" });
  } finally {
    squatter.close();
    await Promise.all([first.stop(), second.stop()]);
  }
});

test("a folder that does not exist is named", async () => {
  const { status, stderr } = await benchwright(["studio", "nowhere"]);
  expect([status, stderr]).toEqual([1, "error: nowhere is not a folder.\n"]);
});

describe("the file API", () => {
  const parent = scratchFolder({
    "secret.yaml": "secret",
    "dir/a.yaml": "a",
    "dir/b.yaml": "b",
    "dir/.git/x.json": "",
    "dir/run.log": "",
  });
  const folder = join(parent, "dir");
  symlinkSync(join(parent, "secret.yaml"), join(folder, "link.yaml"));
  symlinkSync(parent, join(folder, "up"));
  symlinkSync(join(parent, "absent.yaml"), join(folder, "dangling.yaml"));
  symlinkSync(".git/x.json", join(folder, "hidden.json"));
  symlinkSync("b.yaml", join(folder, "alias.yaml"));
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer(["studio", folder, "--port", "0"]);
  });
  afterAll(() => server.stop());

  function call(method: string, path?: string, { headers = {}, body = undefined, to = undefined } = {}) {
    const token = new URLSearchParams(new URL(server.url).hash.slice(1)).get("token");
    const query = path === undefined ? "" : `?${new URLSearchParams({ path, ...(to && { to }) })}`;
    return fetch(`${server.origin}/api/folder${query}`, {
      method,
      body,
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
  }

  test("needs the printed token", async () => {
    for (const authorization of ["", "Bearer wrong", `Bearer ${HARNESS_TOKEN}`])
      for (const method of ["GET", "PUT", "DELETE", "POST"])
        expect((await call(method, "a.yaml", { headers: { authorization } })).status).toBe(401);
  });

  test("lists only what lies inside", async () => {
    const { files } = await (await call("GET")).json();
    expect(files.map(([path]) => path).sort()).toEqual(["a.yaml", "alias.yaml", "b.yaml", "run.log"]);
  });

  test.each([
    "../secret.yaml",
    join(parent, "secret.yaml"),
    "link.yaml",
    "up/secret.yaml",
    "up/new.yaml",
    "dangling.yaml",
    "hidden.json",
    ".git/x.json",
    "a\\..\\..\\secret.yaml",
  ])("refuses %s", async (path) => {
    for (const method of ["GET", "PUT", "DELETE"])
      expect((await call(method, path, { body: method === "PUT" ? "x" : undefined })).status).toBe(400);
    expect((await call("POST", path, { to: "taken.yaml" })).status).toBe(400);
    expect((await call("POST", "b.yaml", { to: path })).status).toBe(400);
    expect(readdirSync(parent).sort()).toEqual(["dir", "secret.yaml"]);
    expect(readFileSync(join(parent, "secret.yaml"), "utf8")).toBe("secret");
  });

  test("replaces only the version that the caller has seen, and keeps the file's mode", async () => {
    const file = join(folder, "a.yaml");
    const seen = async () => ({ "if-match": (await call("GET", "a.yaml")).headers.get("etag") });
    const headers = await seen();
    writeFileSync(file, "outside");
    chmodSync(file, 0o600);
    expect((await call("PUT", "a.yaml", { body: "mine" })).status).toBe(412);
    expect((await call("PUT", "a.yaml", { body: "mine", headers })).status).toBe(412);
    expect((await call("DELETE", "a.yaml", { headers })).status).toBe(412);
    expect(readFileSync(file, "utf8")).toBe("outside");
    expect((await call("PUT", "a.yaml", { body: "mine", headers: await seen() })).status).toBe(204);
    expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["mine", 0o600]);
    expect(readdirSync(folder).filter((name) => name.startsWith(".benchwright"))).toEqual([]);
  });
});
