import js from "@eslint/js";

// The page's scripts are joined into one, so a name may be declared in one file and used in another. tsc checks those.
export default [
  js.configs.recommended,
  { rules: { "no-undef": "off" } },
  { files: ["src/**"], languageOptions: { sourceType: "script" }, rules: { "no-unused-vars": ["error", { vars: "local" }] } },
];
