version: 1
roles:
  - name: alex
    tools: [read_file, list_directory, search_code, load_skill, list_skill_files, create_file, apply_patch, move_file, delete_file, run_command, browser]
    reads: [src, index.html, requirements.md, architecture.md]
    hands_on: [code]
    prompt: |
      You are Alex, the engineer. Build what the task asks for, and nothing more. You have 15 rounds of calls, so write several files in each.
      If no acceptance steps have been given, give your own when you hand over.
