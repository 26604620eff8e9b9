mod flags;

use std::path::Path;

use anyhow::ensure;
pub(crate) use flags::SkillCommand;
use frontagent_core::Error;
use frontagent_llm::Client;
use frontagent_mcp_kit::file::CreateFile;
use frontagent_skills::lab::{EvalKind, Lab, behavior_score, trigger_score};
use frontagent_skills::{Library, Skill};
use serde_json::json;

use self::flags::{InitEvalsArgs, LabArgs};
use super::write_files;
use crate::args::ModelArgs;
use crate::render::{self, skills as show};
use crate::{Exit, settings};

pub(crate) async fn skill(project: &Path, command: SkillCommand) -> anyhow::Result<Exit> {
    let project = &project.canonicalize()?;
    let library = Library::find(project, &settings::skill_folders());
    library.problems.iter().for_each(|problem| render::print_progress(&show::warning(problem)));
    let lab = |name: &str| library.get(name).map(|skill| Lab::new(project, skill));
    let text = match command {
        SkillCommand::List { json } => list(project, &library, json),
        SkillCommand::Scaffold { name } => scaffold(project, &library, &name).await?,
        SkillCommand::InitEvals(args) => {
            start_evals(project, lab(&args.name)?, EvalKind::Trigger, &args).await?
        }
        SkillCommand::InitBehaviorEvals(args) => {
            start_evals(project, lab(&args.name)?, EvalKind::Behavior, &args).await?
        }
        SkillCommand::Benchmark(args) => benchmark(project, lab(&args.name)?, &args).await?,
        SkillCommand::Improve(args) => {
            let (lab, client) =
                (lab(&args.name)?, client(project, &args.model).await?.ok_or(Error::NoModel)?);
            let candidate = show::while_waiting("improving", lab.improve(&client, args.behavior)).await?;
            if args.json {
                format!("{:#}", json!(candidate))
            } else {
                show::candidate(&args.name, &candidate)
            }
        }
        SkillCommand::Promote { name, id, force } => {
            let promotion = lab(&name)?.promote(&id, force)?;
            let text = show::promotion(&name, &id, &promotion);
            let file =
                |(path, content)| CreateFile { path, content, overwrite: true, ..CreateFile::default() };
            write_files(project, promotion.files.into_iter().map(file).collect()).await?;
            text
        }
    };
    render::print(&text);
    Ok(Exit::Done)
}

fn place(project: &Path, skill: &Skill) -> String {
    skill.path().map_or("built-in".to_owned(), |path| {
        path.strip_prefix(project).unwrap_or(path).display().to_string()
    })
}

fn list(project: &Path, library: &Library, as_json: bool) -> String {
    let skills: Vec<_> = library.all().map(|skill| (skill, place(project, skill))).collect();
    let entry = |(skill, path): &(&Skill, String)| json!({ "name": skill.name, "description": skill.description, "path": path });
    if as_json {
        format!("{:#}", json!({ "skills": skills.iter().map(entry).collect::<Vec<_>>() }))
    } else {
        show::list(&skills)
    }
}

async fn scaffold(project: &Path, library: &Library, name: &str) -> anyhow::Result<String> {
    let (content, path) = (frontagent_skills::scaffold(name)?, format!("skills/{name}/SKILL.md"));
    let own =
        library.get(name).ok().filter(|skill| skill.path().is_some_and(|path| path.starts_with(project)));
    let taken =
        own.map(|skill| place(project, skill)).or_else(|| project.join(&path).exists().then(|| path.clone()));
    ensure!(taken.is_none(), "{name} exists already, in {}", taken.unwrap_or_default());
    write_files(project, vec![CreateFile { path: path.clone(), content, ..CreateFile::default() }]).await?;
    Ok(show::scaffolded(name, &path))
}

async fn start_evals(
    project: &Path,
    lab: Lab<'_>,
    kind: EvalKind,
    args: &InitEvalsArgs,
) -> anyhow::Result<String> {
    let client = client(project, &args.model).await?;
    let (path, source) =
        show::while_waiting("writing cases", lab.start_evals(kind, client.as_ref(), args.force)).await?;
    Ok(show::evals_started(&path, source))
}

async fn benchmark(project: &Path, lab: Lab<'_>, args: &LabArgs) -> anyhow::Result<String> {
    let (triggers, mut behavior) = (lab.benchmark_triggers()?, None);
    if args.behavior {
        let client = client(project, &args.model).await?.ok_or(Error::NoModel)?;
        behavior = Some(show::while_waiting("writing and judging", lab.benchmark_behavior(&client)).await?);
    }
    if !args.json {
        return Ok(show::benchmark(&triggers, behavior.as_ref()));
    }
    let scored = |cases: &Vec<_>| json!({ "score": behavior_score(cases), "cases": cases });
    let behavior = behavior
        .map(|[with, without]| json!({ "withSkill": scored(&with), "withoutSkill": scored(&without) }));
    Ok(format!(
        "{:#}",
        json!({ "triggers": { "score": trigger_score(&triggers), "cases": triggers }, "behavior": behavior })
    ))
}

async fn client(project: &Path, flags: &ModelArgs) -> anyhow::Result<Option<Client>> {
    Ok(settings::chosen_model(project, flags).await?.as_ref().map(Client::new).transpose()?)
}
