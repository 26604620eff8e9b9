# The team's rules. `frontagent validate` lists which are enforced; any other key is advice for the model.
spec_version: 1

tech_stack:
  forbidden_packages: []

code_quality:
  forbidden_patterns: [debugger, "eval("]

modification_rules:
  protected_files: [.env, ".env.*"]
