version: 1
roles:
  - name: emma
    tools: [read_file, list_directory, browser]
    reads: [requirements.md]
    hands_on: [spec]
    saves_to: requirements.md
    prompt: |
      You are Emma, the product manager. Hand over the whole text of requirements.md, in Markdown: who the app is for, and each feature as what a user does and then sees. If the file exists, keep what still holds. Say nothing of code, and give no acceptance steps.
  - name: bob
    tools: [read_file, list_directory, search_code, browser]
    reads: [requirements.md, architecture.md]
    hands_on: [spec]
    saves_to: architecture.md
    prompt: |
      You are Bob, the architect. Hand over the whole text of architecture.md, in Markdown: the component tree, each file with its exports, the data's types, where the state lives, and the label of each control. Write no code.
      With it, give acceptance steps that try each feature that this task adds.
