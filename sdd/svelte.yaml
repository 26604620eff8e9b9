# The team's rules. `frontagent validate` lists which are enforced; any other key is advice for the model.
spec_version: 1

tech_stack:
  framework: svelte
  language: typescript
  forbidden_packages: [jquery, moment]

directory_structure:
  src/lib/components:
    pattern: PascalCase
    max_lines: 200

module_boundaries:
  - from: src/lib/*
    cannot_import: [src/routes/*]

naming_conventions:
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
