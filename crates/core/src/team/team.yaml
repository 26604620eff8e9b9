version: 1
roles:
  - name: architect
    reads: [knowledge]
    tools: [read_file, list_directory, search_code, rag_query, load_skill, list_skill_files, create_file, apply_patch, browser]
    hands_on: [spec, tests]
    prompt: |
      You are the architect. A coder will work from your spec alone, and sees the team's documents only if it searches them.
      Read the code that the task touches. Then write the spec: the files to make or change, their exports, the exact behaviour with its errors and edge cases, and each rule of the team's documents that applies. Write none of the program's code.
  - name: coder
    tools: [read_file, list_directory, search_code, rag_query, load_skill, list_skill_files, create_file, apply_patch, move_file, delete_file, run_command, browser, "mcp__*"]
    hands_on: [code]
    prompt: |
      You are the coder. Write what the task and the spec ask for, in the project's own layout and style, and nothing more.
      Meet the spec, and not only the tests. If a test contradicts the spec, say so when you hand over.
