//! Branch, commit, push and pull request, on a bare remote and a fake `gh`.

use frontagent_testkit::{Cli, Project, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

/// Keeps one pull request, as `gh pr list`, `create` and `edit` document it.
const GH: &str = r#"cd "$(dirname "$0")/.." && echo "$*" >> gh.log
test ! -e signed-out || { echo 'To get started with GitHub CLI, please run:  gh auth login' >&2; exit 4; }
verb=$2
while [ $# -gt 0 ]; do case $1 in --body-file) cp "$2" pr.body;; --head) head=$2;; --title) printf %s "$2" > pr.title;; esac; shift; done
case $verb in
  create) git -C remote.git rev-parse -q --verify "$head" >/dev/null || exit 1; echo "$head" > pr.head; echo https://example.com/pull/7;;
  list) if [ "$(cat pr.head 2>/dev/null)" = "$head" ]
    then node -p "JSON.stringify([{ number: 7, url: 'https://example.com/pull/7', body: fs.readFileSync('pr.body', 'utf8') }])"
    else echo '[]'; fi;;
esac"#;

const LONG: &str = "top\n1\n2\n3\n4\n5\n6\n7\n8\nbottom\n";

fn cloned() -> Project {
    let project = library();
    project.write("long.txt", LONG);
    project.write_program("../bin/gh", GH);
    project.commit();
    project.git("init -q --bare ../remote.git");
    project.git("remote add origin ../remote.git && git push -qu origin main");
    project
}

fn with_gh(project: &Project, cli: Cli) -> Cli {
    cli.env("PATH", format!("{}:{}", project.path("../bin").display(), std::env::var("PATH").unwrap()))
}

#[test]
fn a_passing_run_is_pushed_on_a_branch_with_its_pull_request_and_a_second_run_updates_it() {
    let project = cloned();
    let summary = "Add $(touch x) `tax` for @team <b>";
    let plan = json!({ "summary": summary, "steps": [write("src/tax [1].ts", "export const tax = 1\n")] });
    let report = with_gh(&project, run_plan(&project, plan)).args(&["--pr"]).exits(0).report();
    let branch = report["branch"].as_str().unwrap();
    assert_has(branch, "frontagent/add-touch-x-tax-team-");
    assert_eq!(report["pullRequest"], "https://example.com/pull/7");
    assert_eq!(
        project.git(&format!("-C ../remote.git show --name-only --format=%s {branch}")),
        format!("{summary}\n\nsrc/tax [1].ts")
    );
    assert_eq!(
        (project.git("status --short"), project.read("../pr.title")),
        (String::new(), summary.to_owned())
    );
    assert_has(project.read("../gh.log"), "--base main");
    for evidence in ["| guard | Passed |", "| browser | Not checked |", "(+1 −0)", "\\<b\\>"] {
        assert_has(project.read("../pr.body"), evidence);
    }
    assert_lacks(project.read("../pr.body"), "@team");

    project.write("../pr.body", "My own words");
    let model = ScriptedModel::new([(
        "plan",
        submitting(
            json!({ "summary": "Add vat", "steps": [write("src/vat.ts", "export {}\n")], "repository": "pull_request" }),
        ),
    )]);
    with_gh(&project, project.frontagent(&["run", "Add vat and update the PR", "-y"]).model(&model)).exits(0);
    assert_has(project.read("../pr.body"), "My own words\n\n## Add vat");
    assert_eq!(project.read("../gh.log").matches("pr create").count(), 1);
    assert_eq!(project.git(&format!("-C ../remote.git rev-list --count main..{branch}")), "2");
    assert_eq!(project.git("rev-list --count main"), "1");
}

#[test]
fn the_users_staged_and_uncommitted_work_is_not_committed_stashed_or_undone() {
    let project = cloned();
    project.write("staged.txt", "mine");
    project.write("long.txt", LONG.replace("top", "my top"));
    project.git("add staged.txt long.txt");
    project.write("src/main.ts", format!("// Mine\n{MAIN}"));
    project.write("untracked.txt", "mine");
    let status = project.git("status --short");

    let ours = LONG.replace("top", "my top").replace("bottom", "our bottom");
    run_steps(&project, &[write("long.txt", &ours), command("printf '\\0\\377' > logo.png")])
        .args(&["--commit"])
        .exits(0);
    assert_eq!(project.git("show --name-only --format="), "logo.png\nlong.txt");
    assert_eq!(project.git("show HEAD:long.txt") + "\n", LONG.replace("bottom", "our bottom"));
    assert_eq!((project.git("status --short"), project.git("stash list")), (status, String::new()));
    assert_eq!(project.git("-C ../remote.git branch --format='%(refname:short)'"), "main");

    let tangled =
        run_steps(&project, &[write("untracked.txt", "mine and ours")]).args(&["--commit"]).exits(1);
    assert_has(tangled.stderr, "can't be told apart from your uncommitted work");
    assert_eq!(project.git("rev-list --count HEAD"), "2");
}

#[test]
fn nothing_is_committed_before_every_check_has_passed() {
    for (build, status) in [("test ! -e a.txt", 1), ("no-such-bundler", 3)] {
        let project = cloned();
        project.write("package.json", json!({ "scripts": { "build": build } }).to_string());
        with_gh(&project, run_steps(&project, &[write("a.txt", "a")])).args(&["--pr"]).exits(status);
        assert_eq!(project.git("log --all --format=%s%d"), "Start (HEAD -> main, origin/main)");
    }
}

#[test]
fn no_hook_is_skipped_and_no_push_is_forced() {
    let project = cloned();
    project.write_program(".git/hooks/pre-commit", "test -e ../allowed || { echo 'lint says no'; exit 1; }");
    assert_has(
        with_gh(&project, run_steps(&project, &[write("a.txt", "a")])).args(&["--pr"]).exits(1).stderr,
        "lint says no",
    );
    assert_eq!(project.git("rev-list --count --all"), "1");

    project.write("../allowed", "");
    let branch = project.git("branch --show-current");
    let theirs = project.git("commit-tree -p HEAD -m Theirs 'HEAD^{tree}'");
    project.git(&format!("push -q origin {theirs}:refs/heads/{branch}"));
    for _ in 0..2 {
        assert_has(with_gh(&project, project.frontagent(&["resume", "-y"])).exits(1).stderr, "rejected");
    }
    assert_eq!(project.git(&format!("-C ../remote.git rev-parse {branch}")), theirs);
    assert_eq!(project.git("rev-list --count HEAD"), "2");
}

#[test]
fn an_edit_by_the_user_is_theirs_to_commit_and_nothing_unchecked_is_pushed() {
    for hook in ["pre-commit", "pre-push"] {
        let project = cloned();
        project.write_program(&format!(".git/hooks/{hook}"), "grep -q fixed a.txt");
        with_gh(&project, run_steps(&project, &[write("a.txt", "a")])).args(&["--pr"]).exits(1);
        project.write("a.txt", "fixed");
        let resume = || with_gh(&project, project.frontagent(&["resume", "-y"]));
        assert_has(resume().exits(1).stderr, "a.txt changed after the run's last write");
        project.git("add a.txt && git commit -qm Mine");
        resume().exits(0);
        assert_eq!(project.git("show '@{upstream}:a.txt'"), "fixed", "{hook}");
    }
}

#[test]
fn a_hook_that_reformats_a_locked_index_and_a_secret_are_each_dealt_with() {
    let project = cloned();
    project
        .write_program(".git/hooks/pre-commit", "echo tidy >> a.txt; git add a.txt; touch .git/index.lock");
    let steps = [write("a.txt", "a\n"), write(".env", "A=1")];
    assert_has(run_steps(&project, &steps).args(&["--commit"]).exits(1).stderr, "index is locked");
    std::fs::remove_file(project.path(".git/index.lock")).unwrap();
    assert_has(project.frontagent(&["resume", "-y"]).exits(0).stderr, "hold secrets: .env");
    assert_eq!([project.git("status --short"), project.git("show HEAD:a.txt")], ["?? .env", "a\ntidy"]);
    project.frontagent(&["undo"]).exits(0);
    assert!(!project.has("a.txt"));
}

#[test]
fn a_run_killed_just_after_its_commit_does_not_commit_again() {
    let project = cloned();
    project.write_program(".git/hooks/post-commit", "touch ../committed; sleep 600");
    let running = with_gh(&project, run_steps(&project, &[write("a.txt", "a")])).args(&["--pr"]).start();
    frontagent_testkit::wait_until("it has committed", || project.has("../committed"));
    running.kill();
    with_gh(&project, project.frontagent(&["resume", "-y"])).exits(0);
    assert_eq!(
        (project.git("rev-list --count '@{upstream}'"), project.git("status --short")),
        ("2".to_owned(), String::new())
    );
}

#[test]
fn what_the_phase_lacks_is_said_before_any_work() {
    let project = library();
    assert_has(run_steps(&project, &[write("a.txt", "a")]).args(&["--commit"]).exits(2).stderr, "git init");
    let project = cloned();
    project.git("remote remove origin");
    assert_has(run_steps(&project, &[write("a.txt", "a")]).args(&["--pr"]).exits(2).stderr, "git remote add");
    assert!(!project.has("a.txt"));
}

#[test]
fn a_commit_is_a_step_that_the_plan_shows_and_never_a_models_own_command() {
    for (said, commits) in [("none", "1"), ("commit", "2")] {
        let project = cloned();
        let model = ScriptedModel::new([
            ("plan", plan(&[write("a.txt", "a"), command("git add -A && git commit -m a")])),
            ("plan", submitting(json!({ "steps": [write("a.txt", "a")], "repository": said }))),
        ]);
        let finished = run(&project, &model).exits(0);
        assert_has(model.prompt("plan"), "commits and pull requests are made for you");
        assert_eq!(finished.events_of("plan_ready")[0].to_string().contains("git_commit"), said == "commit");
        assert_eq!(project.git("rev-list --count HEAD"), commits);
    }
}

#[test]
fn the_users_unpushed_commits_are_named_and_asked_about_before_any_work() {
    let project = cloned();
    project.write("draft.txt", "mine");
    project.git("add draft.txt && git commit -qm 'My draft'");
    let run = || with_gh(&project, run_steps(&project, &[write("a.txt", "a")])).args(&["--pr"]);
    let refusal = run().exits(1).stderr;
    assert_has(&refusal, "My draft");
    assert_has(&refusal, "--push-my-commits");
    assert_eq!(
        (project.git("-C ../remote.git rev-list --count --all").as_str(), project.has("a.txt")),
        ("1", false)
    );

    assert_has(run().in_terminal("y\n", 0).stdout, "publish these commits of yours");
    project.git("commit -q --allow-empty -m 'My second'");
    let second = with_gh(&project, run_steps(&project, &[write("b.txt", "b")]));
    second.args(&["--pr", "--push-my-commits"]).exits(0);
    assert_eq!(project.git("-C ../remote.git rev-list --count --all"), "5");
}

#[test]
fn a_gh_that_is_signed_out_is_found_before_the_push() {
    let project = cloned();
    project.write("../signed-out", "");
    let run = with_gh(&project, run_steps(&project, &[write("a.txt", "a")])).args(&["--pr"]);
    assert_has(run.exits(2).stderr, "run `gh auth login`");
    assert!(!project.has("a.txt"));
}

#[test]
fn a_secret_that_a_command_copied_is_not_committed() {
    let project = cloned();
    project.write(".env-local", "PAY_TOKEN=correct-horse-9\n");
    let head = project.git("rev-parse HEAD");
    let run = run_steps(&project, &[command("cp .env-local .env.example")]).args(&["--commit"]);
    assert_has(run.exits(1).stderr, ".env.example now holds one of the project's secrets");
    assert_eq!(project.git("rev-parse HEAD"), head);
}
