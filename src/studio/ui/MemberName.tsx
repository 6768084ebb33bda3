import type { ReactNode } from "react";
import { breakAfter } from "./break-after.tsx";

/** `name` without the folders that all of a suite's `members` share, such as `libero/libero_goal/`. */
export function shortName(name: string, members: readonly string[]): string {
  let folder = name.slice(0, name.lastIndexOf("/") + 1);
  while (!members.every((member) => member.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return name.slice(folder.length);
}

/** LIBERO's names are whole sentences, so it may wrap after each `_`. */
export function MemberName({ name, among }: { name: string; among?: readonly { benchmark?: string }[] }): ReactNode {
  const members = among?.map(({ benchmark = "" }) => benchmark) ?? [""];
  return <span title={name}>{breakAfter(shortName(name, members), "_/")}</span>;
}
