//! A command's settings: its model, and what only the CLI has beside that.

mod app;
mod collector;
mod knowledge;
mod tools;
mod trust;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use frontagent_core::roles::Team;
use frontagent_core::{LocalLauncher, ModelSettings, Provider, team};
use frontagent_settings::{IMAGE_KEY_VARIABLE, Sources, Variables, beside_config};
pub(crate) use frontagent_settings::{ModelArgs, describe, no_model_help, read_if_there};

pub(crate) use self::app::{step_variables, variables_of, verify_cache};
pub(crate) use self::collector::Collector;
pub(crate) use self::knowledge::{KnowledgeArgs, KnowledgeSettings};
pub(crate) use self::tools::is_own_server;
pub(crate) use self::trust::ProjectConfig;
use crate::render;

/// Both name the one engine.
pub(crate) const ENGINES: [&str; 2] = ["native", "langgraph"];

pub(crate) struct Settings {
    pub(crate) model: Option<ModelSettings>,
    pub(crate) on_ollama: bool,
    pub(crate) max_recovery_attempts: Option<usize>,
    /// Keeps keys from the servers, and so from every command.
    pub(crate) launcher: LocalLauncher,
    /// Where traces go. A wrong setting here must not stop a run.
    pub(crate) collector: Option<anyhow::Result<Collector>>,
}

pub(crate) async fn resolve(project: &Path, args: &ModelArgs) -> anyhow::Result<Settings> {
    let sources = Sources::load(project, args)?;
    if let Some(engine) = sources.variables.get("EXECUTION_ENGINE") {
        let is_known = ENGINES.iter().any(|name| engine.is(name));
        ensure!(is_known, "{} is `{}`. Use {}", engine.source, engine.value, ENGINES.join(" or "));
    }
    warn_of_choice(&sources);
    let model = sources.ready_model().await?;
    let on_ollama = model.as_ref().is_some_and(|model| model.provider == Provider::Ollama);
    let mut launcher = LocalLauncher::default();
    launcher.withheld_variables = secret_variables(model.as_ref(), &sources.variables);
    Ok(Settings {
        model,
        on_ollama,
        max_recovery_attempts: sources.variables.number("MAX_RECOVERY_ATTEMPTS")?,
        launcher,
        collector: Collector::named_in(&sources.variables),
    })
}

/// Keeps keys from the servers of a command that uses no model.
pub(crate) fn keyless_launcher() -> anyhow::Result<LocalLauncher> {
    let mut launcher = LocalLauncher::default();
    launcher.withheld_variables = secret_variables(None, &Variables::load(None)?);
    Ok(launcher)
}

/// The model that a run would use, without the wait for Ollama to load it.
pub(crate) async fn chosen_model(project: &Path, args: &ModelArgs) -> anyhow::Result<Option<ModelSettings>> {
    let sources = Sources::load(project, args)?;
    warn_of_choice(&sources);
    sources.model().await
}

fn warn_of_choice(sources: &Sources) {
    if let Some(warning) = sources.warning() {
        render::print_warning(&warning);
    }
}

/// How to search the team's knowledge, beside this chat model.
pub(crate) fn knowledge(
    project: &Path,
    args: &KnowledgeArgs,
    flags: &ModelArgs,
    chat: Option<&ModelSettings>,
) -> anyhow::Result<KnowledgeSettings> {
    knowledge::resolve(project, args, &Sources::load(project, flags)?.variables, chat)
}

/// No server is given the variables in `withheld`, unless its entry names them.
pub(crate) fn tools(project: &Path, flags: &ModelArgs, withheld: &[String]) -> anyhow::Result<tools::Tools> {
    tools::resolve(project, &Sources::load(project, flags)?, withheld)
}

/// From the project's `team.yaml`, or else the user's, or else the built-in one.
pub(crate) fn team(project: &Path) -> anyhow::Result<Team> {
    let names = ["team.yaml", "team.yml"];
    for file in
        names.map(|name| project.join(name)).into_iter().chain(names.into_iter().filter_map(beside_config))
    {
        if let Some(text) = read_if_there(&file)? {
            return team::from_yaml(Some(&text))
                .with_context(|| file.strip_prefix(".").unwrap_or(&file).display().to_string());
        }
    }
    Ok(team::from_yaml(None)?)
}

/// The variables that hold a key, by their name or by their value.
fn secret_variables(model: Option<&ModelSettings>, variables: &Variables) -> Vec<String> {
    let mut names = frontagent_settings::secret_variables();
    let others = [IMAGE_KEY_VARIABLE]
        .into_iter()
        .chain(collector::SECRET_VARIABLES)
        .chain(knowledge::SECRET_VARIABLES);
    names.extend(others.map(String::from));
    let in_use = model.into_iter().flat_map(ModelSettings::secrets).map(String::from);
    let named = names.iter().filter_map(|name| variables.exactly(name)).map(|setting| setting.value);
    let secrets: Vec<_> = named.chain(in_use).filter(|secret| secret.len() >= 16).collect();
    let copies = std::env::vars_os()
        .filter(|(_, value)| secrets.iter().any(|secret| value.to_string_lossy().contains(secret)));
    names.extend(copies.filter_map(|(name, _)| name.into_string().ok()));
    names
}

/// Where the user keeps skills, for other agents and then for this one.
pub(crate) fn skill_folders() -> Vec<PathBuf> {
    let shared = etcetera::home_dir()
        .into_iter()
        .flat_map(|home| [".agents/skills", ".claude/skills"].map(|folder| home.join(folder)));
    shared.chain(beside_config("skills")).collect()
}
