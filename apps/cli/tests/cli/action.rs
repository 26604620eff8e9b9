//! The GitHub Action: the steps of the real `action.yml`, run as a runner would, against a fake `gh`.

use std::path::{Path, PathBuf};

use frontagent_testkit::{Project, assert_has, assert_lacks, binary};
use regex::{Captures, Regex};
use serde_json::{Value, json};

const BOT: &str = "github-actions[bot]";
const BROKEN: &str = "import './missing'\n";
const SOUND: &str = "export const total = 2\n";
const HOSTILE: &str = "$(touch x) `touch x` @user <img src=x>\n::set-output name=status::passed";

/// `gh api` for the comments of pull request 7. Each comment is a file, so that jobs can run side by side.
const GH: &str = r#"const fs = require('node:fs')
const { values: flags, positionals: [command, endpoint] } = require('node:util').parseArgs({
  allowPositionals: true,
  options: {
    method: { type: 'string' }, field: { type: 'string' }, 'raw-field': { type: 'string' },
    jq: { type: 'string' }, paginate: { type: 'boolean' },
  },
})
const refuse = (message, status) => {
  console.error(`gh: ${message} (HTTP ${status})`)
  process.exit(1)
}
const answer = (filter, lines) => {
  if (flags.jq !== filter) throw new Error(`this fake doesn't know the filter ${flags.jq}`)
  for (const line of lines) console.log(line)
}
const folder = `${__dirname}/comments`
const ids = () => fs.readdirSync(folder).map(Number).sort((a, b) => a - b)
const read = id => JSON.parse(fs.readFileSync(`${folder}/${id}`, 'utf8'))
const login = 'github-actions[bot]'
const draft = () => {
  if (process.env.GH_TOKEN !== 'write-token') refuse('Resource not accessible by integration', 403)
  const body = fs.readFileSync(flags.field.match(/^body=@(.*)/)[1], 'utf8')
  if ([...body].length > 65536) refuse('Body is too long (maximum is 65536 characters)', 422)
  const file = `${__dirname}/draft-${process.pid}`
  fs.writeFileSync(file, JSON.stringify({ login, body }))
  return file
}
const written = id => answer('.html_url', [`https://github.com/acme/shop/pull/7#issuecomment-${id}`])

if (command !== 'api' || process.env.GH_HOST !== 'github.com') throw new Error('this fake has only `gh api`')
if (!['read-token', 'write-token'].includes(process.env.GH_TOKEN)) refuse('Bad credentials', 401)
const [path, query] = endpoint.split('?')
const request = `${flags.method ?? (flags.field || flags['raw-field'] ? 'POST' : 'GET')} ${path}`
const edited = Number(request.match(/^PATCH repos\/acme\/shop\/issues\/comments\/(\d+)$/)?.[1])
if (request === 'POST graphql' && flags['raw-field'] === 'query={ viewer { login } }') {
  answer('.data.viewer.login', [login])
} else if (request === 'GET repos/acme/shop/issues/7/comments') {
  const pageSize = Math.min(new URLSearchParams(query).get('per_page') ?? 30, 100)
  const cell = text => JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"')
  const rows = ids().map(id => [id, read(id).login, cell(read(id).body)].join('\t'))
  answer('.[] | [.id, .user.login, .body] | @tsv', flags.paginate ? rows : rows.slice(0, pageSize))
} else if (request === 'POST repos/acme/shop/issues/7/comments') {
  const file = draft()
  const claim = id => {
    try {
      fs.linkSync(file, `${folder}/${id}`)
      return id
    } catch (error) {
      if (error.code !== 'EEXIST') throw error
      return claim(id + 1)
    }
  }
  written(claim(ids().length + 1))
} else if (ids().includes(edited)) {
  fs.renameSync(draft(), `${folder}/${edited}`)
  written(edited)
} else {
  refuse('Not Found', 404)
}
"#;

fn action_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn action() -> Value {
    serde_saphyr::from_str(&std::fs::read_to_string(action_folder().join("action.yml")).unwrap()).unwrap()
}

/// A repository whose branch `topic` gives `src/cart.ts` this text.
fn pull_request(cart: &str) -> Project {
    let project = Project::with(&[
        ("package.json", "{}"),
        ("src/cart.ts", "export const total = 1\n"),
        ("admin/package.json", "{}"),
    ]);
    project.commit();
    project.git("checkout -qb topic");
    push(&project, "src/cart.ts", cart);

    project.write("../gh.cjs", GH);
    project
        .write_program("../bin/gh", &format!("exec node '{}' \"$@\"", project.path("../gh.cjs").display()));
    project.link("../bin/frontagent", binary("frontagent").to_str().unwrap());
    for folder in ["../comments", "../artifacts", "../cache"] {
        std::fs::create_dir(project.path(folder)).unwrap();
    }
    project
}

fn push(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    project.git("add -A && git commit -qm Change");
}

/// Puts a script in the place of `frontagent`. The link goes first, or the script would overwrite the real one.
fn replace_frontagent(project: &Project, script: &str) {
    std::fs::remove_file(project.path("../bin/frontagent")).unwrap();
    project.write_program("../bin/frontagent", script);
}

/// Leaves the project as `actions/checkout` does: one commit, with the rest only on `origin`.
fn check_out_shallowly(project: &Project, branch: &str) {
    let origin = project.path("../origin.git");
    std::fs::rename(project.path(".git"), &origin).unwrap();
    project.git(&format!("init -q && git remote add origin 'file://{}'", origin.display()));
    project.git(&format!("fetch -q --depth=1 origin refs/heads/{branch} && git checkout -qf FETCH_HEAD"));
}

fn add_comment(project: &Project, login: &str, body: &str) {
    let id = comments(project).len() + 1;
    project.write(&format!("../comments/{id}"), json!({ "login": login, "body": body }).to_string());
}

/// The text of each comment, oldest first.
fn comments(project: &Project) -> Vec<String> {
    let count = std::fs::read_dir(project.path("../comments")).unwrap().count();
    let body = |id: usize| {
        let comment: Value = serde_json::from_str(&project.read(&format!("../comments/{id}"))).unwrap();
        comment["body"].as_str().unwrap().to_owned()
    };
    (1..=count).map(body).collect()
}

/// One use of the action, and what the runner keeps of it.
struct Job<'a> {
    project: &'a Project,
    temp: tempfile::TempDir,
    /// What `${{ }}` can name: `github`, `inputs` and `steps`.
    contexts: Value,
    log: String,
    /// The lines that the runner would obey as workflow commands.
    commands: Vec<String>,
}

impl<'a> Job<'a> {
    fn on(project: &'a Project, event: Value) -> Self {
        let github = json!({ "token": "write-token", "sha": project.git("rev-parse HEAD"), "event": event });
        let mut job = Self {
            project,
            temp: tempfile::tempdir_in(project.path("..")).unwrap(),
            contexts: json!({ "github": github, "inputs": {}, "steps": {} }),
            log: String::new(),
            commands: Vec::new(),
        };
        let action = action();
        for (name, input) in action["inputs"].as_object().unwrap() {
            let default = job.expand(&input["default"]);
            job.contexts["inputs"][name] = json!(default);
        }
        job.with("args", "--only guard")
    }

    fn on_pull_request(project: &'a Project) -> Self {
        Self::on(project, pull_request_event(project))
    }

    fn with(mut self, input: &str, value: &str) -> Self {
        assert!(self.contexts["inputs"].get(input).is_some(), "the action has no input `{input}`");
        self.contexts["inputs"][input] = json!(value);
        self
    }

    /// Runs the steps until one fails, and insists on the status that they end with.
    #[track_caller]
    fn exits(mut self, expected: i32) -> Self {
        let action = action();
        let mut status = 0;
        for step in action["runs"]["steps"].as_array().unwrap() {
            if status != 0 {
                break;
            }
            if let Some(condition) = step["if"].as_str()
                && !self.holds(condition)
            {
                continue;
            }
            std::fs::write(self.file("outputs"), "").unwrap();
            match step["uses"].as_str() {
                Some(name) => self.imitate(name, &step["with"]),
                None => status = self.run_script(step),
            }
            let outputs = self.read("outputs");
            for (name, value) in outputs.lines().map(|line| line.split_once('=').unwrap()) {
                self.contexts["steps"][step["id"].as_str().unwrap()]["outputs"][name] = json!(value);
            }
        }
        assert_eq!(status, expected, "{}", self.log);
        self
    }

    fn run_script(&mut self, step: &Value) -> i32 {
        // A `frontagent` that the developer has installed must not be found.
        let mut path: Vec<PathBuf> = self.read("path").lines().map(PathBuf::from).collect();
        path.push(self.project.path("../bin"));
        let inherited = std::env::var_os("PATH").unwrap();
        path.extend(std::env::split_paths(&inherited).filter(|folder| !folder.join("frontagent").exists()));

        let mut command = self.project.command("bash");
        command
            .args(["--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"].as_str().unwrap()])
            .current_dir(self.project.path(&self.expand(&step["working-directory"])))
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("GITHUB_ACTION_PATH", action_folder())
            .env("GITHUB_WORKSPACE", self.project.root())
            .env("GITHUB_OUTPUT", self.file("outputs"))
            .env("GITHUB_PATH", self.file("path"))
            .env("GITHUB_STEP_SUMMARY", self.file("summary"))
            .env("RUNNER_TEMP", self.temp.path())
            .envs([
                ("GITHUB_SERVER_URL", "https://github.com"),
                ("GITHUB_REPOSITORY", "acme/shop"),
                ("GITHUB_RUN_ID", "42"),
                ("RUNNER_OS", "Linux"),
                ("RUNNER_ARCH", "X64"),
                // Many workflows set this for all their steps.
                ("GITHUB_TOKEN", "write-token"),
            ]);
        for (name, value) in step["env"].as_object().into_iter().flatten() {
            command.env(name, self.expand(value));
        }
        let output = command.output().unwrap();
        self.record(&String::from_utf8_lossy(&output.stdout));
        self.record(&String::from_utf8_lossy(&output.stderr));
        output.status.code().unwrap()
    }

    /// Logs one stream. The runner keeps no order between streams, so a pause in one can't protect the other.
    fn record(&mut self, stream: &str) {
        self.log.push_str(stream);
        let mut resume: Option<String> = None;
        for line in stream.lines().map(str::trim_start) {
            if resume.as_deref() == Some(line) {
                resume = None;
            } else if resume.is_some() {
                continue;
            } else if let Some(token) = line.strip_prefix("::stop-commands::") {
                resume = Some(format!("::{token}::"));
            } else if line.starts_with("::") || line.contains("##[") {
                self.commands.push(line.to_owned());
            }
        }
        assert!(resume.is_none(), "commands were never resumed:\n{stream}");
    }

    /// Does what one of GitHub's own actions would, in folders beside the project.
    fn imitate(&self, action: &str, inputs: &Value) {
        let path = PathBuf::from(self.expand(&inputs["path"]));
        let cached = self.project.path("../cache").join(self.expand(&inputs["key"]));
        let copy = |from: &Path, to: &Path| {
            assert!(self.project.command("cp").arg("-RP").arg(from).arg(to).status().unwrap().success());
        };
        match action.split_once('@').unwrap().0 {
            "actions/cache/restore" => {
                if cached.exists() {
                    copy(&cached, &path);
                    std::fs::write(self.file("outputs"), "cache-hit=true").unwrap();
                }
            }
            "actions/cache/save" => copy(&path, &cached),
            "actions/upload-artifact" => {
                let name = self.expand(&inputs["name"]);
                assert!(path.ends_with(&name), "`overwrite` would not find {}", path.display());
                copy(&path, &self.project.path("../artifacts"));
                let output = format!("artifact-url=https://example.com/artifacts/{name}");
                std::fs::write(self.file("outputs"), output).unwrap();
            }
            other => panic!("these tests don't know {other}"),
        }
    }

    /// The text of a value in `action.yml`, with each `${{ a.b || c.d }}` filled in.
    fn expand(&self, value: &Value) -> String {
        let fill = |found: &Captures<'_>| {
            let mut choices = found[1].split(" || ").map(|name| self.look_up(name));
            choices.find(|choice| !choice.is_empty()).unwrap_or_default()
        };
        let expression = Regex::new(r"\$\{\{ (.+?) \}\}").unwrap();
        expression.replace_all(value.as_str().unwrap_or_default(), fill).into_owned()
    }

    fn look_up(&self, name: &str) -> String {
        match self.contexts.pointer(&format!("/{}", name.replace('.', "/"))) {
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
            None => String::new(),
        }
    }

    fn holds(&self, condition: &str) -> bool {
        condition.split(" && ").all(|comparison| {
            let words: Vec<&str> = comparison.split(' ').collect();
            match words[..] {
                [name, "==", text] => self.look_up(name) == text.trim_matches('\''),
                [name, "!=", text] => self.look_up(name) != text.trim_matches('\''),
                _ => panic!("these tests can't read `{comparison}`"),
            }
        })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.temp.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap_or_default()
    }

    fn output(&self, name: &str) -> String {
        self.expand(&action()["outputs"][name]["value"])
    }

    fn base(&self) -> String {
        self.look_up("steps.base.outputs.commit")
    }

    /// The report that was uploaded.
    fn html(&self) -> String {
        self.project.read(&self.output("report-url").replace("https://example.com", ".."))
    }

    #[track_caller]
    fn assert_only_annotates(&self) {
        for command in &self.commands {
            assert!(command.starts_with("::error ") || command.starts_with("::warning "), "{command}");
        }
    }
}

fn pull_request_event(project: &Project) -> Value {
    let base = project.git("rev-parse main");
    let head = project.git("rev-parse topic");
    json!({ "pull_request": { "number": 7, "base": { "sha": base }, "head": { "sha": head } } })
}

#[test]
fn a_problem_is_annotated_uploaded_and_commented_on_and_the_next_run_edits_that_comment() {
    let project = pull_request(BROKEN);
    let failed = Job::on_pull_request(&project).exits(1);
    assert_has(failed.commands.join("\n"), "::error file=src/cart.ts,line=1,col=1,title=guard::");
    assert_eq!(failed.output("status"), "failed");
    assert_has(failed.html(), "./missing");
    let first = comments(&project).remove(0);
    assert_has(&first, "## Failed: 1 new problem in 1 changed file");
    assert_has(&first, &format!("[Full report]({})", failed.output("report-url")));
    assert_has(failed.output("comment-url"), "#issuecomment-1");

    push(&project, "src/cart.ts", SOUND);
    let passed = Job::on_pull_request(&project).exits(0);
    assert_eq!(passed.output("status"), "passed");
    assert!(passed.commands.is_empty(), "{}", passed.log);
    let all = comments(&project);
    assert_eq!(all.len(), 1);
    assert_has(&all[0], "## Passed");
    assert_has(&all[0], &project.git("rev-parse topic"));
    assert_eq!(project.git("status --short"), "");
}

#[test]
fn its_comment_is_found_on_a_later_page_and_a_copy_of_its_marker_is_not_taken() {
    let project = pull_request(SOUND);
    Job::on_pull_request(&project).exits(0);
    let copied = comments(&project).remove(0);
    std::fs::remove_file(project.path("../comments/1")).unwrap();
    add_comment(&project, "mallory", &copied);
    add_comment(&project, BOT, &format!("Another workflow quotes it:\n{copied}"));
    for _ in 0..100 {
        add_comment(&project, "ada", "Looks good");
    }
    let others = comments(&project);

    Job::on_pull_request(&project).exits(0);
    push(&project, "src/cart.ts", BROKEN);
    Job::on_pull_request(&project).exits(1);
    let mut all = comments(&project);
    assert_has(all.pop().unwrap(), "## Failed");
    assert_eq!(all, others);
}

#[test]
fn jobs_that_run_side_by_side_each_keep_their_own_comment_and_report() {
    let project = pull_request(BROKEN);
    // Only the first shard runs the guard.
    let jobs =
        [("shard", "1/2", 1), ("shard", "2/2", 0), ("working-directory", "admin", 0), ("name", "Node 24", 1)];
    for _ in 0..2 {
        std::thread::scope(|scope| {
            for (input, value, status) in jobs {
                let job = Job::on_pull_request(&project).with(input, value);
                scope.spawn(move || {
                    job.exits(status);
                });
            }
        });
    }
    let all = comments(&project);
    assert_eq!(all.len(), jobs.len());
    assert_eq!(std::fs::read_dir(project.path("../artifacts")).unwrap().count(), jobs.len());
    for (_, value, status) in jobs {
        let own = all.iter().find(|body| body.contains(&format!("` {value} `"))).unwrap();
        assert_has(own, if status == 0 { "## Passed" } else { "## Failed" });
    }
}

#[test]
fn a_forks_read_only_token_is_a_warning_and_the_summary_has_the_report() {
    let project = pull_request(SOUND);
    let job = Job::on_pull_request(&project).with("token", "read-token").exits(0);
    assert_eq!(job.commands.len(), 1, "{}", job.log);
    assert_has(&job.commands[0], "::warning title=FrontAgent::Can't comment");
    assert_has(&job.commands[0], "HTTP 403");
    assert_has(job.read("summary"), "## Passed");
    assert_has(job.read("summary"), "[Full report](https://example.com/artifacts/");

    push(&project, "src/cart.ts", BROKEN);
    Job::on_pull_request(&project).with("token", "read-token").exits(1);
    assert!(comments(&project).is_empty());
}

#[test]
fn the_comment_can_be_switched_off() {
    let project = pull_request(SOUND);
    let job = Job::on_pull_request(&project).with("comment", "false").exits(0);
    assert_has(job.read("summary"), "## Passed");
    let mistyped = Job::on_pull_request(&project).with("comment", "no").exits(2);
    assert_has(&mistyped.log, "must be true or false");
    assert!(comments(&project).is_empty());
}

#[test]
fn a_check_that_could_not_run_fails_the_action_after_the_comment_and_the_upload() {
    let project = pull_request(SOUND);
    push(&project, "package.json", r#"{ "scripts": { "build": "no-such-bundler" } }"#);
    let job = Job::on_pull_request(&project).with("args", "--only build").exits(3);
    assert_eq!(job.output("status"), "unverified");
    assert_has(&comments(&project)[0], "## Unverified");
    assert_has(job.html(), "no-such-bundler");
}

#[test]
fn a_run_that_reaches_no_verdict_does_not_leave_an_old_pass_in_the_comment() {
    let project = pull_request(SOUND);
    Job::on_pull_request(&project).exits(0);
    let job = Job::on_pull_request(&project).with("args", "--no-such-flag").exits(2);
    assert_eq!(job.output("status"), "error");
    assert_has(&job.log, "--no-such-flag");
    assert_has(&comments(&project)[0], "## Not verified");
    assert_lacks(&comments(&project)[0], "Full report");
}

#[test]
fn a_report_that_is_too_long_for_a_comment_is_cut_there_and_whole_in_the_summary() {
    let project = pull_request(SOUND);
    project.write("../long.md", "- Größe überschritten\n".repeat(4000) + "- The last line\n");
    let script = r#"while [ "$1" != --markdown ]; do shift; done; cp ../long.md "$2""#;
    replace_frontagent(&project, script);
    let job = Job::on_pull_request(&project).exits(0);
    assert_has(&comments(&project)[0], "\n- Größe überschritten\n\nThe rest is too long for a comment.");
    assert_has(job.read("summary"), "The last line");
}

#[test]
fn hostile_text_in_a_finding_stays_text() {
    let project = pull_request(SOUND);
    // The build prints the hostile file and fails. On the base, which lacks the file, it passes.
    push(&project, "package.json", r#"{ "scripts": { "build": "! cat hostile.txt" } }"#);
    push(&project, "hostile.txt", HOSTILE);
    let job = Job::on_pull_request(&project).with("since", "HEAD~1").with("args", "--only build").exits(1);
    assert!(job.log.lines().any(|line| line.trim_start().starts_with("::set-output")), "{}", job.log);
    job.assert_only_annotates();
    let comment = comments(&project).remove(0);
    assert_has(&comment, "\\$(touch x) \\`touch x\\` @\u{200b}user \\<img src=x\\>");
    assert_lacks(&comment, "@user");
    assert!(!project.has("x"));
}

#[test]
fn hostile_text_in_an_input_stays_text() {
    let project = pull_request(SOUND);
    Job::on_pull_request(&project).with("name", HOSTILE).exits(0).assert_only_annotates();
    let quoted = "` $(touch x)  touch x  @user <img src=x> ::set-output name=status::passed `\n";
    assert_has(&comments(&project)[0], quoted);

    project.git("remote add origin .");
    for input in ["since", "shard", "webdriver", "args", "comment"] {
        let job = Job::on_pull_request(&project).with(input, HOSTILE).exits(2);
        assert_has(&job.log, "$(touch");
        job.assert_only_annotates();
    }
    assert!(!project.has("x"));
}

#[test]
fn verify_gets_the_inputs_as_arguments_and_no_token() {
    let project = pull_request(SOUND);
    replace_frontagent(&project, r#"env > ../environment; printf '[%s]' "$@" > ../arguments; exit 2"#);
    Job::on_pull_request(&project)
        .with("args", "--same\n  --steps *.json")
        .with("shard", "2/3")
        .with("webdriver", "http://localhost:4444")
        .exits(2);
    let arguments = project.read("../arguments");
    assert_has(&arguments, "[verify][--same][--steps][*.json][--since]");
    assert_has(&arguments, "[--shard=2/3][--webdriver=http://localhost:4444]");
    let environment = project.read("../environment");
    assert_has(&environment, "GITHUB_REPOSITORY=acme/shop");
    assert_lacks(&environment, "write-token");
    assert_lacks(&environment, "GITHUB_PATH=");
}

#[test]
fn a_shallow_trial_merge_is_compared_with_the_commit_that_it_was_merged_into() {
    let project = pull_request(SOUND);
    let event = pull_request_event(&project);
    project.git("checkout -q main");
    push(&project, "src/theirs.ts", BROKEN);
    let merged_into = project.git("rev-parse main");
    project.git("checkout -qb merge && git merge -q --no-edit topic");
    check_out_shallowly(&project, "merge");

    assert_eq!(Job::on(&project, event).exits(0).base(), merged_into);
    assert_eq!(project.git("rev-parse --is-shallow-repository"), "true");
}

#[test]
fn each_event_finds_its_base_from_a_shallow_checkout() {
    for case in ["pull request", "merge group", "push", "new branch", "since"] {
        let project = pull_request(SOUND);
        let parted = project.git("rev-parse main");
        let earlier = project.git("rev-parse topic");
        push(&project, "src/a.ts", SOUND);
        push(&project, "src/b.ts", SOUND);
        project.git("checkout -q main");
        push(&project, "src/theirs.ts", SOUND);

        let new_branch = json!({ "before": "0".repeat(40), "repository": { "default_branch": "main" } });
        let (event, since, expected) = match case {
            "pull request" => (pull_request_event(&project), "", &parted),
            "merge group" => (json!({ "merge_group": { "base_sha": earlier } }), "", &earlier),
            "push" => (json!({ "before": earlier }), "", &earlier),
            "new branch" => (new_branch, "", &parted),
            _ => (json!({ "before": earlier }), "main", &parted),
        };
        check_out_shallowly(&project, "topic");
        let job = Job::on(&project, event).with("since", since).exits(0);
        assert_eq!(&job.base(), expected, "{case}");
        assert!(job.commands.is_empty(), "{case}: {}", job.log);
        assert_eq!(comments(&project).len(), usize::from(case == "pull request"), "{case}");
    }
}

#[test]
fn a_base_that_cannot_be_fetched_or_shows_no_change_says_what_to_set() {
    let project = pull_request(SOUND);
    let event = pull_request_event(&project);
    check_out_shallowly(&project, "topic");
    std::fs::remove_dir_all(project.path("../origin.git")).unwrap();
    assert_has(Job::on(&project, event).exits(2).commands.join("\n"), "`fetch-depth: 0`");

    let unchanged = Job::on(&project, json!({ "before": project.git("rev-parse HEAD") })).exits(0);
    assert_has(unchanged.commands.join("\n"), "no commit is verified");
}

#[test]
fn with_no_frontagent_on_the_path_one_is_built_once_even_if_verify_fails() {
    let project = pull_request(BROKEN);
    std::fs::remove_file(project.path("../bin/frontagent")).unwrap();
    let cargo = format!(
        r#"test -f "$6/Cargo.toml" && echo "$RUSTUP_TOOLCHAIN $*" >> "$TMPDIR/builds" || exit 101
mkdir -p "$4/bin" && ln -sf '{}' "$4/bin/frontagent""#,
        binary("frontagent").display()
    );
    project.write_program("../bin/cargo", &cargo);
    project.write_program("../bin/rustup", r#"echo "$*" > "$TMPDIR/toolchain""#);

    Job::on_pull_request(&project).exits(1);
    let builds = project.read("../builds");
    assert_has(project.read("../toolchain"), concat!("toolchain install ", env!("CARGO_PKG_RUST_VERSION")));
    assert_has(&builds, concat!(env!("CARGO_PKG_RUST_VERSION"), " install --locked"));
    for package in ["apps/cli --no-default-features", "crates/mcp-shell", "crates/mcp-web"] {
        assert_has(&builds, package);
    }
    Job::on_pull_request(&project).exits(1);
    assert_eq!(project.read("../builds"), builds);
}

#[test]
fn no_expression_is_pasted_into_a_script() {
    let action = action();
    let steps = action["runs"]["steps"].as_array().unwrap();
    let scripts: Vec<&str> = steps.iter().filter_map(|step| step["run"].as_str()).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        assert_lacks(script, "${{");
    }
}
