import js from "@eslint/js";
import typescript from "typescript-eslint";

const markup = /^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/;

export default [
  js.configs.recommended,
  ...typescript.config({
    files: ["src/**/*.{ts,tsx}"],
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "no-restricted-syntax": [
        "error",
        { selector: `:matches(Identifier, JSXIdentifier)[name=${markup}]`, message: "Names and notes must stay text." },
      ],
    },
  }),
];
