import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    files: ["web/page/*.js", "web/site/*.js", "bindings/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        ...markup.map((name) => ({ selector: `Identifier[name=${name}]`, message: "Users' text must stay text." })),
      ],
    },
  },
  {
    files: ["web/tests/*.js", "bindings/js/test/**/*.js", "**/build.js", "**/make.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
