import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['target', 'gen', 'ui/dist']),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { files: ['scripts/**'], languageOptions: { globals: globals.node } },
  { files: ['ui/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
);
