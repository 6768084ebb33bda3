import * as monaco from "monaco-editor/editor";

monaco.languages.register({ id: "bddl" });

monaco.languages.setLanguageConfiguration("bddl", {
  comments: { lineComment: ";" },
  brackets: [["(", ")"]],
  autoClosingPairs: [{ open: "(", close: ")", notIn: ["comment"] }],
  wordPattern: /[^\s();]+/,
});

monaco.languages.setMonarchTokensProvider("bddl", {
  ignoreCase: true,
  tokenizer: {
    root: [
      [/;.*/, "comment"],
      [/(:language)([^();]*)/, ["keyword", "string"]],
      [/:\w+/, "keyword"],
      [/(\()(define|problem)\b/, ["delimiter", "keyword"]],
      [/(\()([a-z][^\s();]*)/, ["delimiter", "type.identifier"]],
      [/[()]/, "delimiter"],
      [/[+-]?\.?\d[^\s();]*/, "number"],
      [/(-\s+)([^\s();]+)/, ["delimiter", "type"]],
      [/[^\s();]+/, ""],
    ],
  },
});
