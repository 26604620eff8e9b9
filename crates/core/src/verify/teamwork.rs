//! A team's own proof: its tests, or without any, that the program starts.

use std::collections::BTreeMap;

use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand, StopCommand};
use frontagent_verify::{Locator, judge_tests};
use frontagent_workspace::shell::{self, as_argument};
use frontagent_workspace::{Scan, exec, is_test_file};

use crate::context::Context;
use crate::gate::Gate;
use crate::limits::{CLEAN_START_TIME, MAX_STARTED_SCRIPTS};
use crate::{Check, CheckOutcome, CheckResult, Error, Event};

/// Returns the result with the whole output. The runner is called directly, as package.json is the coder's to change.
pub(crate) async fn team_tests_check(
    context: &Context,
    files: &[String],
    baseline: bool,
) -> Result<(CheckResult, String), Error> {
    let check = Check::TeamTests;
    let gate = Gate::enter(context).await;
    context.log.emit(Event::CheckStarted { check, baseline })?;
    let command = test_command(context, files);
    context.user.approve_checks(vec![command.clone()]).await?;
    let state = gate.run_check(&command).await?;
    let output = shell::whole_log(&context.workspace.servers, &state).await;
    let result = judge_tests(check, &command, &state, &output, &Locator::new(&context.project().root));
    context.log.emit(Event::CheckFinished { result: result.clone(), baseline })?;
    Ok((result, output))
}

fn test_command(context: &Context, files: &[String]) -> String {
    let scan = context.workspace.scan();
    let is_suite = |file: &&String| file.contains(".test.") || file.contains(".spec.");
    let has_suite = files.iter().any(|file| is_suite(&file));
    let given = context.options.team.as_ref().map_or(&[][..], |team| &team.tests);
    let mut runners = BTreeMap::<String, String>::new();
    for file in files.iter().filter(|file| !has_suite || is_suite(file) || given.contains(file)) {
        let text = context.project().read_for_prompt(file).unwrap_or_default();
        let runner = runner_for(&text, &scan);
        *runners.entry(runner).or_default() += &format!(" {}", as_argument(file));
    }
    runners.iter().map(|(runner, files)| format!("{runner}{files}")).collect::<Vec<_>>().join(" && ")
}

fn runner_for(test: &str, scan: &Scan) -> String {
    let imports =
        |module: &str| ['\'', '"'].iter().any(|quote| test.contains(&format!("{quote}{module}{quote}")));
    let installed = |line: &str| format!("CI=true {} {line}", exec(scan.package_manager));
    if imports("node:test") {
        return "node --test".to_owned();
    }
    if imports("@playwright/test") {
        return installed("playwright test");
    }
    if imports("bun:test") {
        return "bun test".to_owned();
    }
    for (package, line) in [("vitest", "vitest run"), ("jest", "jest --runTestsByPath"), ("mocha", "mocha")] {
        if scan.manifest.declares(package) {
            return installed(line);
        }
    }
    // A plain script counts as one test, which its exit status decides.
    "node --test".to_owned()
}

/// The program must end with status 0, or still be running after a moment.
pub(crate) async fn start_check(context: &Context) -> Result<CheckResult, Error> {
    let check = Check::Start;
    let commands = start_commands(context).await?;
    let gate = Gate::enter(context).await;
    context.log.emit(Event::CheckStarted { check, baseline: false })?;
    let mut result = match commands.join(", ") {
        none if none.is_empty() => CheckResult::new(
            check,
            CheckOutcome::Unavailable,
            "there are no tests, no start script and no script of the run's own to start",
        ),
        all => CheckResult::new(check, CheckOutcome::Passed, all),
    };
    for line in &commands {
        context.user.approve_checks(vec![line.clone()]).await?;
        let state = gate.watch_checks(line, start_briefly(context, line)).await?;
        if let Some(failure) = shell::failure(line, &state) {
            result = CheckResult::failed(check, vec![Locator::new(&context.project().root).locate(&failure)]);
            break;
        }
    }
    context.log.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
    Ok(result)
}

/// Port 0 keeps a server clear of one that the user is running.
async fn start_commands(context: &Context) -> Result<Vec<String>, Error> {
    let scan = context.workspace.scan();
    let mut scripts = context.workspace.changes().await?.changed;
    if scan.manifest.scripts.contains_key("start") {
        return Ok(vec![format!("PORT=0 {} run start", scan.package_manager)]);
    }
    let is_script = |path: &String| [".js", ".mjs", ".cjs"].iter().any(|ending| path.ends_with(ending));
    scripts.retain(|path| {
        is_script(path)
            && !is_test_file(path)
            && !path.contains(".config.")
            && context.project().root.join(path).is_file()
    });
    // One that another imports starts with that one.
    let is_entry = |path: &&String| {
        !context
            .workspace
            .guard()
            .importers(&[(*path).clone()])
            .iter()
            .any(|importer| scripts.contains(importer))
    };
    Ok(scripts
        .iter()
        .filter(is_entry)
        .take(MAX_STARTED_SCRIPTS)
        .map(|path| format!("PORT=0 node {}", as_argument(path)))
        .collect())
}

async fn start_briefly(context: &Context, line: &str) -> Result<CommandState, Error> {
    let start = RunCommand {
        command: line.to_owned(),
        background: true,
        timeout: Some(200),
        ..RunCommand::default()
    };
    let id = context.workspace.servers.call(start).await?.typed.id;
    let wait = ReadOutput {
        id: id.clone(),
        timeout: Some(CLEAN_START_TIME.as_millis() as u64),
        ..ReadOutput::default()
    };
    context.workspace.servers.call(wait).await?;
    let state = context
        .workspace
        .servers
        .call(ReadOutput { id: id.clone(), offset: Some(0), ..ReadOutput::default() })
        .await?
        .typed;
    context.workspace.servers.call(StopCommand { id }).await?;
    Ok(state)
}
