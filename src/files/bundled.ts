import { type FileMap, textFiles } from "./file-source.ts";

const texts = import.meta.glob<string>("../../public/**/*.{yaml,xml,ts}", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The text files of `public/`, under paths such as `@benchwright/robots/arm7/arm7.robot.yaml`. */
export const bundledFiles: FileMap = textFiles(
  Object.fromEntries(
    Object.entries(texts).map(([path, text]) => [path.replace("../../public/", "@benchwright/"), text]),
  ),
);
