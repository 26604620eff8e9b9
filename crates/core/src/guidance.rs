//! What the team has written down for a model: the spec, `AGENTS.md`, and the lessons.

use std::path::Path;

use frontagent_workspace::Lessons;

use crate::Error;
use crate::map;
use crate::model::Model;
use crate::session::Session;

impl Session {
    /// The same in every prompt of a run. Empty if there is none.
    pub(crate) fn guidance(&self, model: &Model) -> String {
        let mut room = model.section_room();
        let rules = self.project.spec.for_prompt(|line| room.admits(line));
        let mut room = model.section_room();
        let mut section = |title: &str, text: &str| {
            let lines: Vec<_> = text.trim().lines().take_while(|line| room.admits(line)).collect();
            (!lines.is_empty()).then(|| format!("{title}:\n{}", lines.join("\n")))
        };
        let notes = self
            .agents_file(Path::new(""))
            .and_then(|(name, text)| section(&format!("The team's notes, from {name}"), &text));
        let background = section("Background", &self.options.background);
        let lessons = Some(Lessons::of(&self.project.root).text()).filter(|_| !model.is_compact());
        let lessons = lessons.and_then(|text| section("Lessons from earlier runs", &text));
        let sections = [Some(rules).filter(|rules| !rules.is_empty()), notes, background, lessons];
        sections.into_iter().flatten().map(|text| format!("\n\n{text}")).collect()
    }

    /// An agent's instructions: its role, and what holds for the project. What a message can change comes last, for caching.
    pub(crate) fn briefing(&self, model: &Model, role: &str) -> String {
        let (scan, files, mut room) = (self.scan(), self.ranked_files("", &[]), model.section_room());
        let (skills, map) = if model.is_compact() {
            let paths: Vec<_> =
                files.iter().map(|file| file.path.as_str()).take_while(|path| room.admits(path)).collect();
            (String::new(), format!("Its files: {}", paths.join(", ")))
        } else {
            let skills = format!(
                "\n\nSkills hold rules for one kind of work. Load one that suits the task:{}",
                self.skill_list(model)
            );
            (skills, map::for_prompt(&files, &mut room))
        };
        format!(
            "{}\n\n{} Its package manager is {}.{}{skills}\n\n{map}{}",
            role.trim_end(),
            scan.description(!model.is_compact()),
            scan.package_manager,
            self.guidance(model),
            self.skills_in_use(model, false)
        )
    }

    /// A rule that the model never sees would seem to be ignored.
    pub(crate) fn mention_unread_notes(&self) -> Result<(), Error> {
        let Some(((name, text), model)) = self.agents_file(Path::new("")).zip(self.model.as_ref()) else {
            return Ok(());
        };
        let mut room = model.section_room();
        let (shown, all) =
            (text.trim().lines().take_while(|line| room.admits(line)).count(), text.trim().lines().count());
        match all {
            0 => self.notice(format!(
                "{name} was not read: it is empty, or is not a UTF-8 file inside the project"
            )),
            _ if shown < all => self.notice(format!(
                "only the first {shown} of the {all} lines of {name} fit in this model's prompts"
            )),
            _ => Ok(()),
        }
    }

    /// The `AGENTS.md` of each folder between the project's root and `path`, outermost first.
    pub(crate) fn notes_for(&self, path: &str) -> Vec<String> {
        let folders = Path::new(path).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        let notes =
            folders.filter_map(|folder| self.agents_file(folder)).filter(|(_, text)| !text.is_empty());
        let mut notes: Vec<_> =
            notes.map(|(name, text)| format!("The team's notes, from {name}:\n{}", text.trim())).collect();
        notes.reverse();
        notes
    }

    fn agents_file(&self, folder: &Path) -> Option<(String, String)> {
        let names = self.project.root.join(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        let name = names.filter(|name| name.eq_ignore_ascii_case("AGENTS.md")).min()?;
        let path = folder.join(name).to_str()?.to_owned();
        let text =
            self.project.read_for_prompt(&path).filter(|text| !text.contains('\0')).unwrap_or_default();
        Some((path, text.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
    }
}
