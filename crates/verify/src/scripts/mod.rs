//! The project's own type check, linter, build and tests. Each runs on the base only if it fails on the tree.

mod invocation;
mod lint;
mod machine;
mod output;
mod run;

use std::sync::LazyLock;

use frontagent_guard::Manifest;
use frontagent_workspace::{CommandSetting, Store};
use regex::Regex;
use tokio::sync::OnceCell;

use self::invocation::{Reader, Script, type_generator};
use self::run::ScriptRun;
pub use self::run::judge_tests;
use crate::context::Context;
use crate::places::{Job, Side};
use crate::{Check, CheckOutcome, CheckResult, Progress};

/// Runs the scripts for one verification.
pub(crate) struct Runner<'a> {
    context: &'a Context<'a>,
    /// The build of the tree and of the base, which the build check and the browser both need.
    builds: [OnceCell<Result<ScriptRun, String>>; 2],
}

impl<'a> Runner<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        Self { context, builds: Default::default() }
    }
}

pub(crate) async fn check(runner: &Runner<'_>, check: Check) -> CheckResult {
    let context = runner.context;
    let result = match Script::of(context, check) {
        None => absent(context, check, why_none(context, check)),
        Some(script) if script.invocations.is_empty() => {
            CheckResult::new(check, CheckOutcome::Skipped, "no changed file is one that it reads")
        }
        Some(script) => {
            context.tell(Progress::Started(check));
            let must_pass = context.options.must_pass.contains(&check);
            let key = Store::key(&(
                &context.tree_id,
                &context.base_id,
                &script,
                must_pass,
                context.options.needs_tests,
            ));
            match context.stored(&key) {
                Some(stored) => stored,
                None => {
                    let result = context.redacted(judge(runner, &script, must_pass).await);
                    context.note_result(key, &result, result.outcome == CheckOutcome::Passed);
                    result
                }
            }
        }
    };
    context.tell(Progress::Finished(&result));
    result
}

/// Whether that side has been built, so that the build can be served. It builds at most once.
pub(crate) async fn is_built(runner: &Runner<'_>, side: Side) -> bool {
    let context = runner.context;
    let Some(script) = Script::of(context, Check::Build) else { return false };
    build(runner, &script, side).await.as_ref().is_ok_and(|run| run.has_passed() || run.is_bundled)
}

async fn judge(runner: &Runner<'_>, script: &Script, must_pass: bool) -> CheckResult {
    let context = runner.context;
    let check = script.check;
    let now = match run_on(runner, script, Side::Tree).await {
        Ok(run) => run,
        Err(why) => return CheckResult::new(check, CheckOutcome::Unavailable, why),
    };
    if now.found_no_test {
        return judge_lack_of_tests(runner, script).await;
    }
    if now.has_passed() {
        return CheckResult::new(check, CheckOutcome::Passed, &script.description);
    }
    context.note_log(check, &now.log);
    if must_pass {
        return now.judge(check, None);
    }
    let mut before = on_base(runner, script, true).await;
    let mut result = now.judge(check, before.as_ref());
    // A stored failure may have been the machine's, or a test's that fails only now and then.
    let rests_on_it = result.outcome == CheckOutcome::Unavailable
        || result.outcome == CheckOutcome::FailedBefore && check == Check::Tests;
    if rests_on_it && before.as_ref().is_some_and(|before| before.was_stored) {
        before = on_base(runner, script, false).await;
        result = now.judge(check, before.as_ref());
    }
    let may_pass_later = check == Check::Tests || check == Check::Types && now.misses_a_declaration();
    if result.outcome == CheckOutcome::Failed && may_pass_later && !now.has_timed_out {
        result = try_again(runner, script, result, before.as_ref()).await;
    }
    if result.outcome == CheckOutcome::FailedBefore && check == Check::Tests && tests_stop_early(context) {
        result.outcome = CheckOutcome::Unavailable;
        result.detail += "\nit stops at its first failure, so it may be hiding a new one";
    }
    let is_unbuilt = check == Check::Build && !now.is_bundled && context.scan.preview.is_some();
    if result.outcome == CheckOutcome::FailedBefore && is_unbuilt {
        result.outcome = CheckOutcome::Unavailable;
        result.detail += "\nit stops there, so the rest of the build is not checked";
    }
    context.note_old_faults(before.iter().flat_map(ScriptRun::faulty_files));
    result
}

fn tests_stop_early(context: &Context) -> bool {
    static BAIL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"--bail\b|\bbail["']?:\s*(true|[1-9])"#).expect("valid"));
    let command = context.scan.test.as_deref().unwrap_or_default();
    let line = context.scan.script_behind(command).unwrap_or(command);
    // What comes before the last `&&` may only prepare the tests.
    let runs_tests =
        |part: &&str| ["test", "jest", "mocha", "playwright"].iter().any(|word| part.contains(word));
    if BAIL.is_match(line) || line.split("&&").filter(runs_tests).count() > 1 {
        return true;
    }
    let tree = &context.change.tree;
    let is_config = |path: &&str| {
        ["vite.config.", "vitest.config.", "jest.config.", ".mocharc"]
            .iter()
            .any(|start| path.starts_with(start))
    };
    tree.paths().filter(is_config).filter_map(|path| tree.text(path)).any(|text| BAIL.is_match(&text))
}

/// A test that fails only now and then is not the change's fault. Nor is a file that the dev server had yet to generate.
async fn try_again(
    runner: &Runner<'_>,
    script: &Script,
    first: CheckResult,
    before: Option<&ScriptRun>,
) -> CheckResult {
    let Ok(again) = run_on(runner, script, Side::Tree).await else { return first };
    let mut result = again.judge(script.check, before);
    if result.outcome != CheckOutcome::Failed {
        let failure = first.detail.lines().next().unwrap_or_default();
        result.detail += &format!("\nthis failed once and not again: {failure}");
    }
    result
}

async fn judge_lack_of_tests(runner: &Runner<'_>, script: &Script) -> CheckResult {
    let context = runner.context;
    if script.is_narrowed() {
        return CheckResult::new(script.check, CheckOutcome::Skipped, "no test uses the changed files");
    }
    let is_test =
        |path: &str| path.split(['/', '.', '_', '-']).any(|word| ["test", "tests", "spec"].contains(&word));
    let had_test_files = context.change.base.as_ref().is_some_and(|base| base.paths().any(is_test));
    let has_run_some = |run: ScriptRun| !run.found_no_test && (run.has_passed() || !run.errors.is_empty());
    if had_test_files && on_base(runner, script, true).await.is_some_and(has_run_some) {
        let problem = crate::Problem::unplaced("the project had tests, and now has none");
        return CheckResult::failed(script.check, vec![problem]);
    }
    absent(context, script.check, "the project has no tests yet".to_owned())
}

/// `None` if there is no base, it lacks all the named files, or it can't be run. Every failure then counts.
async fn on_base(runner: &Runner<'_>, script: &Script, may_be_stored: bool) -> Option<ScriptRun> {
    let context = runner.context;
    let base = context.change.base.as_ref()?;
    let moves = context.change.moves();
    let script = script.for_base(base, &moves);
    if script.invocations.is_empty() {
        return None;
    }
    let key = Store::key(&("base", &context.base_id, &script));
    let stored = if may_be_stored { context.stored::<ScriptRun>(&key) } else { None };
    let mut run = match stored {
        Some(mut stored) => {
            stored.was_stored = true;
            stored
        }
        None => {
            context.tell(Progress::StartedOnBase(script.check));
            let outcome = run_on(runner, &script, Side::Base).await;
            let told = match &outcome {
                Ok(run) => run.judge(script.check, None),
                Err(why) => CheckResult::new(script.check, CheckOutcome::Unavailable, why),
            };
            context.tell(Progress::FinishedOnBase(&context.redacted(told)));
            let note = |why| {
                context
                    .tell(Progress::Notice(&format!("the base can't be run, so every fault counts: {why}")))
            };
            let run = outcome.map_err(note).ok()?;
            context.store.put(&key, &run);
            run
        }
    };
    if run.errors.is_empty() && !run.has_passed() && is_new_script(context, script.check) {
        return None;
    }
    run.follow_moves(&moves);
    Some(run)
}

/// Whether the check's command names a script that the change has added. The base then fails only for the lack of it.
fn is_new_script(context: &Context, check: Check) -> bool {
    let manifest = context.change.base.as_ref().and_then(|base| base.text("package.json"));
    let earlier = Manifest::parse(&manifest.unwrap_or_default()).unwrap_or_default();
    let mut words = check.command_in(&context.scan).unwrap_or_default().split_whitespace();
    words.any(|word| context.scan.manifest.scripts.contains_key(word) && !earlier.scripts.contains_key(word))
}

async fn run_on(runner: &Runner<'_>, script: &Script, side: Side) -> Result<ScriptRun, String> {
    let context = runner.context;
    if !context.scan.is_installed && !context.options.is_for_a_run() {
        return Err(format!("the packages aren't installed. Run `{}`", context.scan.install));
    }
    if script.check == Check::Build {
        return build(runner, script, side).await.clone();
    }
    // A linter that we don't know may rewrite files with no flag that says so.
    let may_rewrite = script.invocations.iter().any(|invocation| invocation.reader == Reader::OtherLinter);
    let generates_types = script.check == Check::Types && type_generator(&context.scan).is_some();
    let job = if may_rewrite || generates_types { Job::Rewrite } else { Job::Read };
    ScriptRun::of(context, script, context.places.of(side, job).await?).await
}

async fn build<'c>(runner: &'c Runner<'_>, script: &Script, side: Side) -> &'c Result<ScriptRun, String> {
    let context = runner.context;
    let build = async || {
        let place = context.places.of(side, Job::Build).await?;
        let mut run = ScriptRun::of(context, script, place).await?;
        // Type errors would keep the bundler from ever running, and an old one would then hide its failure.
        let Some(bundler) = Script::of_bundler(context) else { return Ok(run) };
        if run.errors.is_empty() || script.invocations == bundler.invocations {
            return Ok(run);
        }
        let bundling = ScriptRun::of(context, &bundler, place).await?;
        if !bundling.has_passed() {
            return Ok(bundling);
        }
        run.is_bundled = true;
        Ok(run)
    };
    runner.builds[side as usize].get_or_init(build).await
}

fn why_none(context: &Context, check: Check) -> String {
    let app = &context.scan.app;
    let (setting, why) = match check {
        Check::Types => (&app.types, "the project has none"),
        Check::Lint => (&app.lint, "package.json has no lint script"),
        Check::Build => (&app.build, "package.json has no build script"),
        _ => (&app.tests, "package.json has no test script"),
    };
    if *setting == CommandSetting::Off { "frontagent.toml switches it off" } else { why }.to_owned()
}

fn absent(context: &Context, check: Check, why: String) -> CheckResult {
    let is_needed = check == Check::Tests && context.options.needs_tests;
    CheckResult::new(check, if is_needed { CheckOutcome::Unavailable } else { CheckOutcome::Skipped }, why)
}
