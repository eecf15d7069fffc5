import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "**/*.mjs"] },
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/explicit-function-return-type": "error" },
  },
];
