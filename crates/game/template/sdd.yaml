project:
  name: Game
  type: spa
  description: A casual game, played from the design pack in design/

tech_stack:
  framework: phaser
  version: "4"
  language: typescript

directory_structure:
  src/mechanics:
    max_lines: 250

modification_rules:
  protected_files: [package.json, vite.config.ts, tsconfig.json]
  protected_directories: [src/runtime, design]
