# The team's rules. `frontagent validate` lists which are enforced; any other key is advice for the model.
spec_version: 1

tech_stack:
  framework: next
  language: typescript
  forbidden_packages: [jquery, moment]

directory_structure:
  components:
    pattern: kebab-case
    max_lines: 200
  lib:
    pattern: kebab-case

module_boundaries:
  - from: lib
    cannot_import: [components]

naming_conventions:
  components: PascalCase
  hooks: camelCase with 'use' prefix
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
