import js from "@eslint/js";
import playwright from "eslint-plugin-playwright";
import globals from "globals";

export default [
  js.configs.recommended,
  playwright.configs["flat/recommended"],
  // The functions that are given to `evaluate` run in the browser.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules: { eqeqeq: "error" } },
];
