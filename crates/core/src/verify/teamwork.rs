//! A team's own proof: its tests, or without any, that the program starts.

use std::collections::BTreeMap;

use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand, StopCommand};
use frontagent_verify::shell::{self, as_argument};
use frontagent_verify::{judge_tests, located};
use frontagent_workspace::exec;

use crate::checkpoint::Ending;
use crate::gate::is_test_file;
use crate::limits::{CLEAN_START_TIME, MAX_STARTED_SCRIPTS};
use crate::session::{DiskTurn, Session};
use crate::{Check, CheckOutcome, CheckResult, Error, Event};

impl Session {
    /// The runner is called directly, as a script of package.json is the coder's to change.
    pub(crate) async fn team_tests_check(
        &self,
        files: &[String],
        baseline: bool,
    ) -> Result<CheckResult, Error> {
        let (turn, check) = (self.disk_turn().await, Check::TeamTests);
        self.emit(Event::CheckStarted { check, baseline })?;
        let command = self.test_command(files);
        let state = self.run_check_command(&turn, &command).await?;
        let log = shell::whole_log(&self.servers, &state).await;
        let result = judge_tests(check, &command, &state, &log, &self.project.root);
        self.emit(Event::CheckFinished { result: result.clone(), baseline })?;
        Ok(result)
    }

    fn test_command(&self, files: &[String]) -> String {
        let scan = self.scan();
        let tool = |line: &str| format!("CI=true {} {line}", exec(scan.package_manager));
        let is_suite = |file: &&String| file.contains(".test.") || file.contains(".spec.");
        let has_suite = files.iter().any(|file| is_suite(&file));
        let given = self.options.team.as_ref().map_or(&[][..], |team| &team.tests);
        let mut runners = BTreeMap::<String, String>::new();
        for file in files.iter().filter(|file| !has_suite || is_suite(file) || given.contains(file)) {
            let text = self.project.read_for_prompt(file).unwrap_or_default();
            let imports = |module: &str| {
                ['\'', '"'].iter().any(|quote| text.contains(&format!("{quote}{module}{quote}")))
            };
            let runner = match () {
                () if imports("node:test") => "node --test".to_owned(),
                () if imports("@playwright/test") => tool("playwright test"),
                () if imports("bun:test") => "bun test".to_owned(),
                () if scan.manifest.declares("vitest") => tool("vitest run"),
                () if scan.manifest.declares("jest") => tool("jest --runTestsByPath"),
                () if scan.manifest.declares("mocha") => tool("mocha"),
                // A plain script counts as one test, which its exit status decides.
                () => "node --test".to_owned(),
            };
            *runners.entry(runner).or_default() += &format!(" {}", as_argument(file));
        }
        runners.iter().map(|(runner, files)| format!("{runner}{files}")).collect::<Vec<_>>().join(" && ")
    }

    /// It must end with status 0, or still be running after a moment.
    pub(crate) async fn start_check(&self) -> Result<CheckResult, Error> {
        let (commands, check) = (self.start_commands().await?, Check::Start);
        let turn = self.disk_turn().await;
        self.emit(Event::CheckStarted { check, baseline: false })?;
        let mut result = match commands.join(", ") {
            none if none.is_empty() => CheckResult::new(
                check,
                CheckOutcome::Unavailable,
                "there are no tests, no start script and no script of the run's own to start",
            ),
            all => CheckResult::new(check, CheckOutcome::Passed, all),
        };
        for line in &commands {
            if let Some(failure) = shell::failure(line, &self.start_briefly(&turn, line).await?) {
                result = CheckResult::failed(check, vec![located(&failure, &self.project.root)]);
                break;
            }
        }
        self.emit(Event::CheckFinished { result: result.clone(), baseline: false })?;
        Ok(result)
    }

    /// Port 0 keeps a server clear of one that the user is running.
    async fn start_commands(&self) -> Result<Vec<String>, Error> {
        let (scan, mut scripts) = (self.scan(), self.changes().await?.changed);
        if scan.manifest.scripts.contains_key("start") {
            return Ok(vec![format!("PORT=0 {} run start", scan.package_manager)]);
        }
        let is_script = |path: &String| [".js", ".mjs", ".cjs"].iter().any(|ending| path.ends_with(ending));
        scripts.retain(|path| {
            is_script(path)
                && !is_test_file(path)
                && !path.contains(".config.")
                && self.project.root.join(path).is_file()
        });
        // One that another imports starts with that one.
        let is_entry = |path: &&String| {
            !self.guard().importers(&[(*path).clone()]).iter().any(|importer| scripts.contains(importer))
        };
        Ok(scripts
            .iter()
            .filter(is_entry)
            .take(MAX_STARTED_SCRIPTS)
            .map(|path| format!("PORT=0 node {}", as_argument(path)))
            .collect())
    }

    async fn start_briefly(&self, turn: &DiskTurn<'_>, line: &str) -> Result<CommandState, Error> {
        self.approve_checks(&[line]).await?;
        self.begin_command(turn, None, line).await?;
        let start = RunCommand {
            command: line.to_owned(),
            background: true,
            timeout: Some(200),
            ..RunCommand::default()
        };
        let id = self.servers.call(start).await?.typed.id;
        let wait = ReadOutput {
            id: id.clone(),
            timeout: Some(CLEAN_START_TIME.as_millis() as u64),
            ..ReadOutput::default()
        };
        self.servers.call(wait).await?;
        let state = self
            .servers
            .call(ReadOutput { id: id.clone(), offset: Some(0), ..ReadOutput::default() })
            .await?
            .typed;
        self.servers.call(StopCommand { id }).await?;
        self.mention_revert(line, self.end_command(Ending::Succeeded).await?)?;
        Ok(state)
    }
}
