# The team's rules. `frontagent validate` lists which are enforced; any other key is advice for the model.
spec_version: 1

tech_stack:
  framework: vue
  language: typescript
  forbidden_packages: [jquery, moment]

directory_structure:
  src/components:
    pattern: PascalCase
    max_lines: 200
  src/composables:
    pattern: use*
  src/utils:
    pattern: camelCase
    must_be_pure: true

module_boundaries:
  - from: src/components/*
    cannot_import: [src/views/*]
  - from: src/stores/*
    cannot_import: [src/components/*, src/views/*]

naming_conventions:
  hooks: camelCase with 'use' prefix
  utils: camelCase
  types: PascalCase

code_quality:
  max_file_lines: 300
  max_parameters: 4
  forbidden_patterns: [any, console.log, debugger, "eval(", "// @ts-ignore"]

modification_rules:
  protected_files: [.env, ".env.*"]
  require_approval:
    - pattern: "*.config.*"
      reason: It changes how the whole project is built
