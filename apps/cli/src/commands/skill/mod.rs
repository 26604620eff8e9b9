mod flags;

use std::path::Path;

use anyhow::ensure;
pub(crate) use flags::SkillCommand;
use frontagent_core::Error;
use frontagent_llm::Client;
use frontagent_mcp_kit::file::{CreateFile, holds_secrets};
use frontagent_skills::lab::{EvalKind, Lab, behavior_score, one_sided, trigger_score};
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
    warn(&library.problems);
    let lab = |name: &str| library.get(name).map(|skill| Lab::new(project, skill, holds_secrets));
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
            improve(project, lab(&args.name)?, library.get(&args.name)?, &args).await?
        }
        SkillCommand::Promote { name, id, force } => {
            let lab = lab(&name)?;
            let id = id.ok_or_else(|| lab.no_candidate("give the id of the candidate to promote"))?;
            let promotion = lab.promote(&id, force)?;
            let text = show::promotion(&name, &id, &promotion);
            let file =
                |(path, content)| CreateFile { path, content, overwrite: true, ..CreateFile::default() };
            write_files(project, promotion.files.into_iter().map(file).collect()).await?;
            warn(&promotion.warnings);
            text
        }
    };
    render::print(&text);
    Ok(Exit::Done)
}

fn warn(warnings: impl IntoIterator<Item = impl AsRef<str>>) {
    warnings.into_iter().for_each(|warning| render::print_progress(&show::warning(warning.as_ref())));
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
        warn(lab.references_left_out());
    }
    warn(one_sided("case", &triggers));
    if !args.json {
        return Ok(show::benchmark(&case_files(&lab, args), &triggers, behavior.as_ref()));
    }
    let scored = |cases: &Vec<_>| json!({ "score": behavior_score(cases), "cases": cases });
    let behavior = behavior
        .map(|[with, without]| json!({ "withSkill": scored(&with), "withoutSkill": scored(&without) }));
    Ok(format!(
        "{:#}",
        json!({ "triggers": { "score": trigger_score(&triggers), "cases": triggers }, "behavior": behavior, "caseFiles": case_files(&lab, args) })
    ))
}

async fn improve(project: &Path, lab: Lab<'_>, skill: &Skill, args: &LabArgs) -> anyhow::Result<String> {
    let client = client(project, &args.model).await?.ok_or(Error::NoModel)?;
    let candidate = show::while_waiting("improving", lab.improve(&client, args.behavior)).await?;
    warn(&candidate.warnings);
    if !args.json {
        return Ok(show::candidate(skill, &case_files(&lab, args), &candidate));
    }
    let mut json = json!(candidate);
    json["caseFiles"] = json!(case_files(&lab, args));
    Ok(format!("{json:#}"))
}

fn case_files(lab: &Lab<'_>, args: &LabArgs) -> Vec<String> {
    let kinds = [EvalKind::Trigger].into_iter().chain(args.behavior.then_some(EvalKind::Behavior));
    kinds.map(|kind| lab.cases_file(kind)).collect()
}

async fn client(project: &Path, flags: &ModelArgs) -> anyhow::Result<Option<Client>> {
    let model = settings::chosen_model(project, flags).await?;
    Ok(model.map(|model| Client::new(&model, render::print_warning)).transpose()?)
}
