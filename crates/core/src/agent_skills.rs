//! `SKILL.md` skills in a run. A prompt names them all, and holds only those that the task or the planner has called for.

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_skills::Skill;

use crate::model::{Model, Room};
use crate::session::Session;
use crate::{Error, Event};

impl Session {
    /// Names the skills that are broken, and those that the task triggers.
    pub(crate) fn announce_skills(&self) -> Result<(), Error> {
        let Some(model) = &self.model else { return Ok(()) };
        self.library().problems.iter().try_for_each(|problem| self.notice(problem))?;
        let mut room = model.skill_room();
        for (skill, phrase) in self.triggered() {
            self.emit(Event::SkillTriggered { name: skill.name.clone(), phrase })?;
            if fitted(&skill.instructions, model, &mut room) != skill.instructions {
                self.notice(format!(
                    "the skill {} is longer than this model's prompts have room for",
                    skill.name
                ))?;
            }
        }
        Ok(())
    }

    /// The names and descriptions of those that the planner may load.
    pub(crate) fn skill_catalogue(&self, model: &Model) -> String {
        format!("\n\n{}{}", include_str!("plan/skills.md").trim_end(), self.skill_list(model))
    }

    pub(crate) fn skill_list(&self, model: &Model) -> String {
        let is_triggered = |skill: &Skill| skill.triggered_by(&self.task.text).is_some();
        let mut offered: Vec<_> =
            self.library().all().filter(|skill| skill.is_offered_to_models && !is_triggered(skill)).collect();
        offered.sort_by_key(|skill| skill.path().is_none_or(|path| !path.starts_with(&self.project.root)));
        let mut room = model.section_room();
        // Once the descriptions have filled their room, a name alone still lets a skill be loaded.
        let mut for_names = room.share(4);
        let lines = offered.iter().filter_map(|skill| {
            let described =
                Some(format!("\n- {}: {}", skill.name, skill.description)).filter(|line| room.admits(line));
            described.or_else(|| Some(format!("\n- {}", skill.name)).filter(|line| for_names.admits(line)))
        });
        lines.collect()
    }

    /// Those that the task triggers, and with `loaded` also what the planner has loaded.
    pub(crate) fn skills_in_use(&self, model: &Model, loaded: bool) -> String {
        let mut targets: Vec<_> = self.triggered().into_iter().map(|(skill, _)| skill.name.clone()).collect();
        let asked_for = if loaded { self.ledger.facts().skills.clone() } else { Default::default() };
        targets.extend(asked_for.into_iter().filter(|target| !targets.contains(target)).collect::<Vec<_>>());
        let mut room = model.skill_room();
        let texts = targets
            .iter()
            .filter_map(|target| Some((target, fitted(&self.skill_text(target)?, model, &mut room))));
        texts
            .filter(|(_, text)| !text.is_empty())
            .map(|(target, text)| format!("\n\nFollow the skill {target}:\n{text}"))
            .collect()
    }

    /// `target` is a skill's name, or `NAME/PATH` for one of its files.
    pub(crate) fn skill_text(&self, target: &str) -> Option<String> {
        let (name, path) = target.split_once('/').unwrap_or((target, "SKILL.md"));
        let skill = self.usable_skill(name)?;
        if path == "SKILL.md" {
            Some(skill.instructions.clone())
        } else {
            skill.read(path).filter(|_| is_for_models(path))
        }
    }

    pub(crate) fn skill_files(&self, name: &str) -> Option<Vec<String>> {
        let files = self.usable_skill(name)?.files().into_iter().filter(|path| is_for_models(path));
        Some(files.map(|path| format!("{name}/{path}")).collect::<Vec<_>>()).filter(|files| !files.is_empty())
    }

    fn usable_skill(&self, name: &str) -> Option<&Skill> {
        self.library()
            .get(name)
            .ok()
            .filter(|skill| skill.is_offered_to_models || skill.triggered_by(&self.task.text).is_some())
    }

    /// The user's own first, as room may run out.
    fn triggered(&self) -> Vec<(&Skill, String)> {
        let mut found: Vec<_> = self
            .library()
            .all()
            .filter_map(|skill| Some((skill, skill.triggered_by(&self.task.text)?)))
            .collect();
        found.sort_by_key(|(skill, _)| skill.path().is_none());
        found
    }
}

fn is_for_models(path: &str) -> bool {
    !holds_secrets(path) && !path.starts_with("evals/")
}

/// Half a skill would only confuse a small model.
fn fitted(text: &str, model: &Model, room: &mut Room) -> String {
    match room.admits(text) {
        true => text.to_owned(),
        false if model.is_compact() => String::new(),
        false => text.lines().take_while(|line| room.admits(line)).collect::<Vec<_>>().join("\n"),
    }
}
