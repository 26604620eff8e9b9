//! `SKILL.md` skills. A prompt names them all, and holds only those that the task or the model has called for.

use frontagent_llm::TokenBudget;
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_skills::Skill;

use super::text::{paragraphs, section};
use crate::context::Context;
use crate::limits::SKILLS_SHARE;
use crate::{Error, Event};

/// Names the skills that are broken, and those that the task triggers.
pub(crate) fn announce(context: &Context) -> Result<(), Error> {
    if context.model().is_err() {
        return Ok(());
    }
    for problem in &context.library().problems {
        context.log.notice(problem)?;
    }
    let mut budget = context.budget(SKILLS_SHARE);
    for (skill, phrase) in triggered(context) {
        context.log.emit(Event::SkillTriggered { name: skill.name.clone(), phrase })?;
        if !budget.admit(&skill.instructions) {
            context.log.notice(format!(
                "the skill {} is longer than this model's prompts have room for",
                skill.name
            ))?;
        }
    }
    Ok(())
}

/// Returns the names and descriptions of those that the model may load.
pub(crate) fn catalogue(context: &Context, mut budget: TokenBudget) -> String {
    let mut offered: Vec<_> = context.library().all().filter(|skill| skill.is_offered_to_models).collect();
    offered.sort_by_key(|skill| skill.path().is_none_or(|path| !path.starts_with(&context.project().root)));
    // Once the descriptions have filled their share, a name alone still lets a skill be loaded.
    let mut for_names = budget.share(4);
    let mut text =
        "Skills hold rules for one kind of work. If one suits the task, read it with load_skill:".to_owned();
    for skill in offered {
        let named = format!("\n- {}", skill.name);
        let described = format!("{named}: {}", skill.description);
        if budget.admit(&described) {
            text += &described;
        } else if for_names.admit(&named) {
            text += &named;
        }
    }
    text
}

/// Returns the rules of those that the task triggers, and of those that a resumed run's model had loaded.
/// Without `may_cut`, one that doesn't fit whole is left out.
pub(crate) fn in_use(context: &Context, may_cut: bool) -> String {
    let mut targets: Vec<_> = triggered(context).into_iter().map(|(skill, _)| skill.name.clone()).collect();
    for loaded in context.log.progress().loaded_skills.clone() {
        if !targets.contains(&loaded) {
            targets.push(loaded);
        }
    }
    let mut budget = context.budget(SKILLS_SHARE);
    let mut parts = Vec::new();
    for target in targets {
        let Some(text) = read(context, &target) else { continue };
        let title = format!("Follow the skill {target}");
        if budget.admit(&text) {
            parts.push(format!("{title}:\n{text}"));
        } else if may_cut {
            parts.push(section(&title, text.lines(), &mut budget));
        }
    }
    paragraphs(parts)
}

/// `target` is a skill's name, or `NAME/PATH` for one of its files.
pub(crate) fn read(context: &Context, target: &str) -> Option<String> {
    let (name, path) = target.split_once('/').unwrap_or((target, "SKILL.md"));
    let skill = usable(context, name)?;
    if path == "SKILL.md" {
        return Some(skill.instructions.clone());
    }
    if is_for_models(path) { skill.read(path) } else { None }
}

pub(crate) fn files(context: &Context, name: &str) -> Vec<String> {
    let files = usable(context, name).map(Skill::files).unwrap_or_default();
    files.into_iter().filter(|path| is_for_models(path)).map(|path| format!("{name}/{path}")).collect()
}

fn usable<'a>(context: &'a Context, name: &str) -> Option<&'a Skill> {
    let skill = context.library().get(name).ok()?;
    let is_usable = skill.is_offered_to_models || skill.triggered_by(&context.options.task).is_some();
    is_usable.then_some(skill)
}

/// The user's own come first, as the budget may run out.
fn triggered(context: &Context) -> Vec<(&Skill, String)> {
    let mut found = Vec::new();
    for skill in context.library().all() {
        if let Some(phrase) = skill.triggered_by(&context.options.task) {
            found.push((skill, phrase));
        }
    }
    found.sort_by_key(|(skill, _)| skill.path().is_none());
    found
}

fn is_for_models(path: &str) -> bool {
    !holds_secrets(path) && !path.starts_with("evals/")
}
