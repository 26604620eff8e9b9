//! A team: roles that take turns in the agent loop, each from what the earlier ones handed on.

mod brief;
mod roles;

use frontagent_llm::Message;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::text::count;
use serde_json::{Map, Value};

pub use self::roles::Team;
use self::roles::{Output, Role};
use crate::agent::{Agent, HandOver, Kit, Seen, Stop};
use crate::gate::is_test_file;
use crate::generate::Author;
use crate::limits::MAX_AGENT_ROUNDS;
use crate::plan::parse_acceptance;
use crate::session::Session;
use crate::verify::Verification;
use crate::{CheckOutcome, Error, Event, Plan};

/// What a role has handed on.
#[derive(Clone)]
pub(crate) struct Handed {
    pub(crate) role: String,
    pub(crate) over: HandOver,
    pub(crate) tests: Vec<String>,
}

impl Team {
    pub(crate) fn role_names(&self) -> Vec<String> {
        self.roles.iter().map(|role| role.name.clone()).collect()
    }
}

impl Session {
    /// A resumed run goes on with the first role that hasn't finished.
    pub(crate) async fn work_as_team(
        &self,
        team: &Team,
        plan: &Plan,
        verification: &mut Verification,
    ) -> Result<(), Error> {
        self.project.lock(self.team_tests());
        self.take_baseline(self.disk_turn().await, plan).await?;
        let mut is_proven = false;
        for role in &team.roles {
            if self.progress().handed.iter().any(|handed| handed.role == role.name) {
                continue;
            }
            let mut role = role.clone();
            role.hands_on.retain(|output| *output != Output::Tests || team.tests.is_empty());
            let HandOver { text, acceptance } = self.play(&role, team, verification).await?;
            if let Some(path) = &role.saves_to {
                let document = format!("{}\n", self.secrets().hide(text.trim()));
                self.write_own(&self.disk_turn().await, &role.name, path, &document).await?;
            }
            let tests = if role.hands_on(Output::Tests) { self.new_tests().await? } else { Vec::new() };
            self.project.lock(tests.clone());
            self.emit(Event::RoleFinished {
                role: role.name.clone(),
                text: self.secrets().hide(text.trim()),
                tests,
                acceptance,
            })?;
            is_proven = role.hands_on(Output::Code) && !role.hands_on(Output::Tests);
        }
        if !is_proven {
            *verification = self.prove_teamwork(&[]).await?;
        }
        verification
            .with(CheckOutcome::Failed)
            .map_or(Ok(()), |failed| Err(Error::Failed(format!("a check fails: {}", failed.check.name()))))
    }

    async fn play(
        &self,
        role: &Role,
        team: &Team,
        verification: &mut Verification,
    ) -> Result<HandOver, Error> {
        let (model, writes_code) = (self.model()?, role.hands_on(Output::Code));
        let author = if writes_code { Author::Agent } else { Author::TestWriter };
        let kit = Kit::new(self, author, Seen::new(), |tool| role.may_use(tool)).await?;
        let agent = Agent {
            purpose: "team",
            step: Some(role.name.clone()),
            model: role.model.clone(),
            instructions: self.briefing(model, &brief::instructions(role)),
            max_rounds: team.tool_rounds.unwrap_or(MAX_AGENT_ROUNDS),
            tools: &kit,
        };
        // The built-in roles read knowledge/, which a project needn't have.
        let is_missing = |place: &&String| *place != "knowledge" && !self.project.root.join(place).exists();
        for place in role.reads.iter().filter(is_missing) {
            self.notice(format!("the role `{}` reads {place}, which doesn't exist", role.name))?;
        }
        let failing = if writes_code { self.tests_before_code().await? } else { None };
        let mut messages =
            vec![Message::User(self.assignment(model, role, &kit, failing, &self.diffs().await?))];
        let rounds = if writes_code { team.rounds.max(1) } else { 1 };
        let mut own_steps = Vec::new();
        for round in 1..=rounds {
            self.emit(Event::RoleStarted { role: role.name.clone(), round, rounds })?;
            let stop = agent.converse(self, &mut messages).await?;
            let handed = locked(&kit.handed).take();
            let handed = match (handed, stop) {
                (_, Stop::Blocked(why)) => return Err(Error::Stopped(why)),
                (Some(handed), _) => handed,
                (None, Stop::Answered(text)) => HandOver { text, ..HandOver::default() },
                // What it has written may pass all the same.
                (None, Stop::Stuck(how)) if writes_code => {
                    self.notice(format!("the {} was stopped: {how}", role.name))?;
                    HandOver::default()
                }
                (None, Stop::Stuck(how)) => {
                    return Err(Error::Failed(format!("the {} was stopped: {how}", role.name)));
                }
                (None, Stop::Terminated) => HandOver::default(),
            };
            if !writes_code {
                return Ok(handed);
            }
            // Its own steps stand from the first round that gives any, so that it can't drop one that fails.
            own_steps =
                Some(own_steps).filter(|steps| !steps.is_empty()).unwrap_or(handed.acceptance.clone());
            *verification = self.prove_teamwork(&own_steps).await?;
            let failure = match verification.with(CheckOutcome::Failed) {
                Some(failed) => format!("A check fails: {}\n{}", failed.check.name(), failed.detail),
                None if self.has_changed_code().await? => {
                    return Ok(HandOver { acceptance: Vec::new(), ..handed });
                }
                None => "You have changed no file, so the task is not done.".to_owned(),
            };
            if round == rounds {
                let said = Some(handed.text.trim()).filter(|text| !text.is_empty());
                let said = said.map(|text| format!("\nThe {} says: {text}", role.name)).unwrap_or_default();
                let what = verification
                    .with(CheckOutcome::Failed)
                    .map_or("no code has changed".to_owned(), |failed| {
                        format!("a check still fails: {}", failed.check.name())
                    });
                return Err(Error::Failed(format!("after {}, {what}{said}", count(rounds, "round"))));
            }
            messages.push(Message::User(format!("{failure}\nMend the cause, and hand over again.")));
        }
        Ok(HandOver::default())
    }

    /// The team's tests come first, as they say most about the task.
    /// The coder's `own_steps` count only if no earlier role gave any.
    async fn prove_teamwork(&self, own_steps: &[Map<String, Value>]) -> Result<Verification, Error> {
        self.servers.stop(crate::Server::Shell).await;
        let own = match self.team_tests() {
            tests if !tests.is_empty() => Some(self.team_tests_check(&tests, false).await?),
            _ if !self.scan().has_page => Some(self.start_check().await?),
            _ => None,
        };
        let mut verification = Verification::default();
        if own.as_ref().is_none_or(|own| own.outcome != CheckOutcome::Failed) {
            let steps: Vec<_> =
                self.progress().handed.iter().flat_map(|handed| handed.over.acceptance.clone()).collect();
            verification = self
                .verify(
                    &parse_acceptance(if steps.is_empty() { own_steps } else { &steps })
                        .map_err(Error::Failed)?,
                )
                .await?;
        }
        verification.results.extend(own);
        Ok(verification)
    }

    /// How they fail. Tests that pass already prove nothing about the change, and the user is told.
    async fn tests_before_code(&self) -> Result<Option<String>, Error> {
        let tests = self.team_tests();
        if tests.is_empty() || self.has_changed_code().await? {
            return Ok(None);
        }
        let result = self.team_tests_check(&tests, true).await?;
        if result.outcome == CheckOutcome::Passed {
            self.notice("the team's tests pass before any code is written")?;
        }
        Ok((result.outcome == CheckOutcome::Failed).then_some(result.detail))
    }

    pub(crate) fn team_tests(&self) -> Vec<String> {
        let given = self.options.team.iter().flat_map(|team| team.tests.clone());
        given.chain(self.progress().handed.iter().flat_map(|handed| handed.tests.clone())).collect()
    }

    async fn new_tests(&self) -> Result<Vec<String>, Error> {
        let (mut changed, known) = (self.changes().await?.changed, self.team_tests());
        changed.retain(|path| {
            is_test_file(path) && !known.contains(path) && self.project.root.join(path).is_file()
        });
        Ok(changed)
    }

    async fn has_changed_code(&self) -> Result<bool, Error> {
        let mut papers = self.team_tests();
        let roles = self.options.team.iter().flat_map(|team| &team.roles);
        papers.extend(
            roles.filter_map(|role| Some(self.project.path(role.saves_to.as_ref()?).ok()?.to_string())),
        );
        Ok(self
            .changes()
            .await?
            .changed
            .iter()
            .any(|path| !papers.contains(path) && !frontagent_mcp_kit::file::is_lockfile(path)))
    }
}
