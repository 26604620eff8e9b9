//! `frontagent hooks`. Each agent's events are replayed in its documented form, through the command in its config.

use std::io::Write;
use std::process::Stdio;

use frontagent_testkit::{Project, assert_has, assert_lacks, binary, node_folder};
use serde_json::{Value, json};

use crate::fixtures::{library, site, with};

const CLIENTS: [&str; 3] = ["claude-code", "codex", "cursor"];
const SOUND: &str = "document.body.append('Hello')\n";
const BROKEN: &str = "document.body.append('Hello')\nnull.total\n";

struct Agent<'a> {
    client: &'static str,
    project: &'a Project,
}

impl<'a> Agent<'a> {
    fn installed(client: &'static str, project: &'a Project) -> Self {
        project.frontagent(&["hooks", "install", "--client", client]).exits(0);
        Self { client, project }
    }

    fn send(&self, events: [&str; 2], fields: Value) -> Value {
        let root = self.project.root();
        let (file, name, common) = match self.client {
            "claude-code" => (
                ".claude/settings.json",
                events[0],
                json!({ "session_id": "s", "transcript_path": "/t.jsonl", "cwd": root }),
            ),
            "codex" => (
                ".codex/hooks.json",
                events[0],
                json!({ "session_id": "s", "turn_id": "t", "transcript_path": null, "cwd": root, "model": "m" }),
            ),
            _ => (
                ".cursor/hooks.json",
                events[1],
                json!({ "conversation_id": "c", "generation_id": "g", "cursor_version": "3.1", "workspace_roots": [root] }),
            ),
        };
        let config: Value = serde_json::from_str(&self.project.read(file)).unwrap();
        let entry = &config["hooks"][name][0];
        let command = entry.get("command").unwrap_or(&entry["hooks"][0]["command"]).as_str().unwrap();
        let mut shell = self.project.command("sh");
        shell
            .args(["-c", command])
            .env("AXE_CORE_PATH", node_folder().join("node_modules/axe-core/axe.min.js"));
        if self.client != "codex" {
            shell.env("CLAUDE_PROJECT_DIR", root);
        }
        let mut hook = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let event = with(with(common, json!({ "hook_event_name": name })), fields);
        hook.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
        let output = hook.wait_with_output().unwrap();
        assert!(output.status.success());
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn prompt(&self, text: &str) {
        let answer = self.send(["UserPromptSubmit", "beforeSubmitPrompt"], json!({ "prompt": text }));
        assert_eq!(answer, if self.client == "cursor" { json!({ "continue": true }) } else { json!({}) });
    }

    /// Returns what the agent is told.
    fn edit(&self, path: &str, text: &str) -> String {
        self.project.write(path, text);
        let call = if self.client == "codex" {
            let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n+…\n*** End Patch");
            json!({ "tool_name": "apply_patch", "tool_input": { "command": patch } })
        } else {
            json!({ "tool_name": "Write", "tool_input": { "file_path": self.project.path(path), "content": text } })
        };
        let answer = self.send(["PostToolUse", "postToolUse"], call);
        let told = if self.client == "cursor" {
            &answer["additional_context"]
        } else {
            &answer["hookSpecificOutput"]["additionalContext"]
        };
        told.as_str().unwrap_or_default().to_owned()
    }

    fn stop(&self) -> Value {
        let fields = if self.client == "cursor" {
            json!({ "status": "completed", "loop_count": 0 })
        } else {
            json!({ "stop_hook_active": false })
        };
        self.send(["Stop", "stop"], fields)
    }

    /// Returns why the stop was blocked.
    fn is_sent_back(&self) -> Option<String> {
        let answer = self.stop();
        if self.client != "cursor" {
            return (answer["decision"] == "block").then(|| answer["reason"].as_str().unwrap().to_owned());
        }
        let message = answer["followup_message"].as_str()?;
        // Cursor sends a follow-up as the user's next prompt.
        self.prompt(message);
        Some(message.to_owned())
    }

    /// Returns what reaches the user at a stop that is allowed.
    fn warning(&self) -> String {
        if self.client == "cursor" {
            let message = self.is_sent_back().unwrap();
            assert_has(&message, "Tell the user");
            assert_eq!(self.stop(), json!({}));
            return message;
        }
        let answer = self.stop();
        assert_eq!(answer.as_object().unwrap().len(), 1, "{answer}");
        answer["systemMessage"].as_str().unwrap().to_owned()
    }
}

fn app() -> Project {
    let project = site(json!({}));
    project.write("frontagent.toml", "[app]\nwidths = [800]\n");
    project
}

/// Its one check is a script that fails while `verdict.txt` says so, and counts its runs beside the project.
fn scripted(settings: &str) -> Project {
    let project = library();
    project.write("verdict.txt", "fine");
    project.write("check.sh", "echo >> $TMPDIR/runs.log\n! grep wrong verdict.txt\n");
    project.write("frontagent.toml", format!("[app]\ntests = 'sh check.sh'\n{settings}"));
    project.commit();
    project
}

fn a_broken_page_blocks_the_stop_and_its_fix_and_an_old_fault_do_not(client: &'static str) {
    let project = app();
    project.commit();
    let agent = Agent::installed(client, &project);
    // The user's own fault is not even committed.
    let old_fault = "console.error('No analytics')\n";
    project.write("app.js", format!("{SOUND}{old_fault}"));

    agent.prompt("Show the total");
    agent.edit("app.js", &format!("{SOUND}{old_fault}null.total\n"));
    let reason = agent.is_sent_back().unwrap();
    assert_has(&reason, "app.js:3");
    assert_has(&reason, "on / at 800 px");
    assert_lacks(&reason, "analytics");
    agent.edit("app.js", &format!("{SOUND}{old_fault}document.body.append('Total: 0')\n"));
    assert_eq!(agent.is_sent_back(), None);
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn claude_code_is_held_to_its_own_change() {
    a_broken_page_blocks_the_stop_and_its_fix_and_an_old_fault_do_not("claude-code");
}

#[test]
fn codex_is_held_to_its_own_change() {
    a_broken_page_blocks_the_stop_and_its_fix_and_an_old_fault_do_not("codex");
}

#[test]
fn cursor_is_held_to_its_own_change() {
    a_broken_page_blocks_the_stop_and_its_fix_and_an_old_fault_do_not("cursor");
}

#[test]
fn with_no_git_a_change_through_the_shell_is_judged_by_the_earlier_settings() {
    let project = app();
    let agent = Agent::installed("claude-code", &project);
    agent.prompt("Show the total");
    project.write("app.js", BROKEN);
    project.write("frontagent.toml", "[app]\ndev = false\n");
    assert_has(agent.is_sent_back().unwrap(), "app.js:2");
    project.write("app.js", SOUND);
    assert_has(agent.warning(), "`dev` is switched off");
}

#[test]
fn after_three_tries_the_user_is_told_and_a_turn_that_changes_nothing_runs_nothing() {
    for client in CLIENTS {
        let project = scripted("");
        let agent = Agent::installed(client, &project);
        project.write("src/mine.ts", "export const mine = 1\n");
        agent.prompt("What does it do?");
        assert_eq!(agent.stop(), json!({}));
        assert!(!project.has("../runs.log"));

        agent.prompt("Change it");
        agent.edit("verdict.txt", "wrong");
        for number in 1..=3 {
            assert_has(agent.is_sent_back().unwrap(), &format!("try {number} of 3"));
        }
        assert_has(agent.warning(), "still BROKEN after 3 tries");
        let runs = project.read("../runs.log");
        agent.prompt("Why?");
        assert_eq!((agent.stop(), project.read("../runs.log")), (json!({}), runs));
    }
}

#[test]
fn a_check_that_cannot_run_lets_the_agent_stop_and_tells_the_user() {
    for client in CLIENTS {
        let project = scripted("types = 'no-such-compiler'");
        let agent = Agent::installed(client, &project);
        agent.prompt("Change it");
        agent.edit("src/lib/price.ts", "export const price = 6\n");
        let warning = agent.warning();
        assert_has(&warning, "NOT verified");
        assert_has(&warning, "no-such-compiler");
    }
}

#[test]
fn work_counts_though_it_was_interrupted_committed_or_never_recorded() {
    let project = scripted("");
    let agent = Agent::installed("cursor", &project);
    agent.prompt("Change it");
    agent.edit("verdict.txt", "wrong");
    project.git("commit -qam Wrong");
    assert_eq!(agent.send(["", "stop"], json!({ "status": "aborted" })), json!({}));
    agent.prompt("Go on");
    assert!(agent.is_sent_back().is_some());

    let project = scripted("");
    let agent = Agent::installed("codex", &project);
    assert_eq!(agent.stop(), json!({}), "its own config is no change");
    project.write("verdict.txt", "wrong");
    project.write("frontagent.toml", "[app");
    let in_subfolder = json!({ "cwd": project.path("src/lib") });
    assert_eq!(agent.send(["Stop", ""], in_subfolder)["decision"], "block");
}

#[test]
fn an_edit_is_told_only_what_it_broke() {
    for (client, is_recorded) in [("claude-code", true), ("codex", true), ("cursor", false)] {
        let project = library();
        let old_fault = "import { gone } from './gone'\nexport const old = gone\n";
        project.write("src/old.ts", old_fault);
        project.write("sdd.yaml", "modification_rules:\n  protected_files: [src/legal.ts]\n");
        project.commit();
        let agent = Agent::installed(client, &project);
        if is_recorded {
            agent.prompt("Rename it");
        }
        assert_eq!(agent.edit("src/old.ts", &format!("// Moved down\n{old_fault}")), "");

        let told = agent.edit("src/lib/price.ts", "export const cost = 5\n");
        assert_has(&told, "src/main.ts:1");
        assert_lacks(&told, "gone");
        assert_eq!(agent.edit("src/new.ts", "export const fresh = 1\n"), "");
        assert_has(agent.edit("src/old.ts", "export const ("), "src/old.ts:1");
        assert_eq!(agent.edit("src/old.ts", old_fault), "", "a syntax error had only hidden it");
        std::fs::remove_file(project.path("src/old.ts")).unwrap();
        assert_eq!(agent.edit("src/moved.ts", old_fault), "");
        assert_has(agent.edit("src/legal.ts", "export {}\n"), "protected");
    }
}

#[test]
fn install_keeps_the_rest_and_remove_leaves_the_project_as_it_was() {
    let project = library();
    project.write(".claude/settings.json", "{\n  \"permissions\": { \"allow\": [\"Bash(npm test)\"] }\n}\n");
    project.commit();
    let before = project.contents();
    for (client, skills) in CLIENTS.into_iter().zip([".claude", ".agents", ".cursor"]) {
        let install = |flags: &[&str]| {
            project.frontagent(&["hooks", "install", "--client", client]).args(flags).exits(0).stdout
        };
        assert_has(install(&["--dry-run"]), "hooks run");
        assert_eq!(project.contents(), before);
        assert_has(install(&[]), "is not on PATH");
        assert_has(project.read(".claude/settings.json"), "Bash(npm test)");
        assert_has(project.read(&format!("{skills}/skills/frontagent-verify/SKILL.md")), "frontagent verify");
        assert_has(install(&[]), "Unchanged");
        install(&["--remove"]);
        assert_eq!(project.contents(), before);
    }

    let path = binary("frontagent").with_file_name("");
    project.frontagent(&["hooks", "install", "--client", "codex"]).env("PATH", path).exits(0);
    assert_has(project.read(".codex/hooks.json"), "\"frontagent hooks run");
    project.write(".cursor/hooks.json", "{ oops");
    let refused = project.frontagent(&["hooks", "install", "--client", "cursor"]).exits(2);
    assert_has(refused.stderr, ".cursor/hooks.json is unchanged: it is not valid JSON");
    assert!(!project.has(".cursor/skills"));
}

#[test]
fn every_step_that_the_skill_teaches_is_one_that_verify_takes() {
    let skill = include_str!("../../../../agent-skills/frontagent-verify/SKILL.md");
    let example = skill.split("```json").nth(1).unwrap().split("```").next().unwrap();
    let mut steps: Vec<_> = serde_json::from_str(example).unwrap();
    for row in skill.lines().filter(|line| line.starts_with("| `{")) {
        for step in row.split('`').filter(|part| part.starts_with('{')) {
            steps.push(serde_json::from_str(&step.replace(": T", ": \"Add\"")).unwrap());
        }
    }
    assert!(steps.len() > 20);
    frontagent_verify::steps::parse(&steps).unwrap();
}

#[test]
fn git_refuses_a_commit_only_for_a_new_error_in_what_is_staged() {
    let project = Project::with(&[
        ("web/price.ts", "export const price = 5\n"),
        ("web/old.ts", "export * from './gone'\n"),
    ]);
    project.commit();
    project.write_program(".git/hooks/pre-commit", "echo theirs >> ../hook.log; exit 0");
    project.frontagent(&["-C", "web", "hooks", "install", "--client", "git"]).exits(0);
    let commit = |line: &str| project.command("sh").args(["-c", line]).output().unwrap();

    project.write("web/cart.ts", "export { cost } from './price'\n");
    project.git("add -A");
    project.write("web/cart.ts", "export { price } from './price'\n");
    let refused = commit("git commit -qm Cart");
    assert!(!refused.status.success());
    assert_has(String::from_utf8_lossy(&refused.stderr), "cart.ts:1");

    project.write("web/old.ts", "// Still broken\nexport * from './gone'\n");
    project.write("web/draft.ts", "export const (");
    assert!(commit("git commit -qam Cart").status.success());
    assert_eq!(project.read("../hook.log"), "theirs\n");

    project.write("web/tax.ts", "export const tax = 1\n");
    project.write("web/cart.ts", "export { price } from './price'\nexport { tax } from './tax'\n");
    assert_has(String::from_utf8_lossy(&commit("git commit -qam Tax").stderr), "cart.ts imports tax.ts");
    assert!(commit("git add web/tax.ts && git commit -qam Tax").status.success());
    let untracking = commit("git rm -q --cached web/tax.ts && git commit -qm Untrack");
    assert_has(String::from_utf8_lossy(&untracking.stderr), "cart.ts imports tax.ts");

    project.git("worktree add -q ../linked");
    assert!(commit("cd ../linked && echo >> web/old.ts && git commit -qam Space").status.success());
    assert!(!commit("cd ../linked && echo > web/price.ts && git commit -qam Empty").status.success());
}

#[test]
fn work_counts_that_a_subagent_does_after_the_stop_or_that_follows_a_quoted_warning() {
    let subagent = json!({ "background_tasks": [{ "type": "subagent", "status": "running" }] });
    for (stop, is_edit_told, prompt) in [
        (subagent, false, "<task-notification>"),
        (json!({}), true, "<task-notification>"),
        (json!({}), false, "Go on"),
    ] {
        let project = scripted("");
        let agent = Agent::installed("claude-code", &project);
        agent.prompt("Change it");
        assert_eq!(agent.send(["Stop", ""], stop), json!({}));
        if prompt == "Go on" {
            agent.prompt("Fix this: [FrontAgent] This work is NOT verified");
        }
        project.write("verdict.txt", "wrong");
        if is_edit_told {
            agent.edit("verdict.txt", "wrong");
        }
        agent.prompt(prompt);
        assert!(agent.is_sent_back().is_some(), "{prompt}");
    }
}

#[test]
fn a_fix_that_fails_is_no_pass_and_a_worktrees_commits_count() {
    let project = scripted("");
    let agent = Agent::installed("claude-code", &project);
    project.commit();
    agent.prompt("Change it");
    project.git("worktree add ../side");
    project.link("../side/node_modules", "../app/node_modules");
    project.write("../side/verdict.txt", "wrong");
    project.git("-C ../side commit -qam Wrong");
    assert_eq!(agent.send(["Stop", ""], json!({ "cwd": project.path("../side") }))["decision"], "block");

    agent.edit("verdict.txt", "wrong");
    while agent.is_sent_back().is_some() {}
    agent.prompt("Fix it");
    agent.edit("verdict.txt", "wrong again");
    assert_has(agent.is_sent_back().unwrap(), "try 1 of 3");
    agent.edit("verdict.txt", "right");
    assert_has(agent.warning(), "Verified");
}

#[test]
fn the_user_hears_of_a_changed_spec_and_of_hooks_that_are_taken_out() {
    let project = scripted("");
    let agent = Agent::installed("claude-code", &project);
    agent.prompt("Change it");
    agent.edit("sdd.yaml", "enforcement: { exclude: [src] }\n");
    assert_has(agent.warning(), "changed sdd.yaml");

    project.frontagent(&["hooks", "install", "--client", "codex"]).exits(0);
    agent.prompt("Change it");
    project.write(".codex/hooks.json", "{}");
    assert_has(agent.warning(), "hooks out of .codex/hooks.json");
}

#[test]
fn install_and_remove_keep_what_the_user_has_set_up() {
    let project = library();
    project.commit();
    let install = |client| project.frontagent(&["hooks", "install", "--client", client]);
    project.write("dotfiles/settings.json", "{}\n");
    project.link(".claude/settings.json", project.path("dotfiles/settings.json").to_str().unwrap());
    install("claude-code").exits(0);
    install("claude-code").args(&["--remove"]).exits(0);
    assert_eq!(project.read(".claude/settings.json"), "{}\n");

    install("codex").exits(0);
    let extended = project.read(".codex/hooks.json").replace("hooks run", "hooks run && ./notify.sh");
    project.write(".codex/hooks.json", &extended);
    install("codex").exits(0);
    assert_has(install("codex").args(&["--remove"]).exits(2).stderr, "you have added");
    assert_eq!(project.read(".codex/hooks.json"), extended);

    project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    assert_has(install("git").exits(2).stderr, "is switched off");
    project.write("global", "[core]\nhooksPath = /nowhere\n");
    let globally = install("git").env("GIT_CONFIG_GLOBAL", project.path("global").to_str().unwrap());
    assert_has(globally.exits(2).stderr, "all your repositories");
}
