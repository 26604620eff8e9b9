//! What a role is told.

use std::path::Path;

use frontagent_mcp_kit::file::{holds_secrets, is_lockfile};

use super::roles::{Output, Role};
use crate::FileDiff;
use crate::agent::Kit;
use crate::generate::{code_block, fenced};
use crate::limits::MAX_SHOWN_FILES;
use crate::model::Model;
use crate::plan::parse_acceptance;
use crate::session::Session;

pub(super) fn instructions(role: &Role) -> String {
    let duties = [
        (Output::Tests, include_str!("hands-on-tests.md")),
        (Output::Code, include_str!("hands-on-code.md")),
    ];
    let duties: String =
        duties.into_iter().filter(|(output, _)| role.hands_on(*output)).map(|(_, duty)| duty).collect();
    format!("{}\n{}\n{duties}", include_str!("member.md"), role.prompt.trim())
}

impl Session {
    /// `failing` is what the team's tests say now.
    pub(super) fn assignment(
        &self,
        model: &Model,
        role: &Role,
        kit: &Kit,
        failing: Option<String>,
        diffs: &[FileDiff],
    ) -> String {
        let tests = self.team_tests();
        // Such as `Knowledge/`.
        let is_under = |file: &str, place: &str| {
            Path::new(&file.to_lowercase()).starts_with(place.trim_start_matches("./").to_lowercase())
        };
        let places: Vec<_> = self.task.files.iter().chain(&role.reads).collect();
        let files: Vec<_> = self
            .guard()
            .files()
            .iter()
            .filter(|file| places.iter().any(|place| is_under(file, place)))
            .cloned()
            .collect();

        let (mut room, mut parts, mut unshown) = (model.project_room(), Vec::new(), Vec::new());
        for (index, path) in tests.iter().chain(&files).enumerate() {
            let text = (index < MAX_SHOWN_FILES).then(|| self.project.read_for_prompt(path)).flatten();
            match text.map(|text| fenced(path, &text)).filter(|text| room.admits(text)) {
                Some(text) => {
                    kit.mark_seen(path);
                    parts.push(text);
                }
                None => unshown.push(path.as_str()),
            }
        }
        if !unshown.is_empty() {
            parts.push(format!("Not shown: {}", model.section_room().cut(&unshown.join(", "))));
        }
        let mut passages = self.passages();
        passages.retain(|passage| !files.contains(&passage.path) || unshown.contains(&passage.path.as_str()));
        parts.push(crate::knowledge::section(&passages, model).trim().to_owned());

        let changes = diffs.iter().filter(|file| {
            !tests.contains(&file.path)
                && !role.reads.contains(&file.path)
                && !is_lockfile(&file.path)
                && !holds_secrets(&file.path)
        });
        for FileDiff { path, diff, .. } in changes {
            let whole = format!("An earlier role changed {path}:\n{}", code_block("a.diff", diff));
            parts.push(if room.admits(&whole) { whole } else { format!("An earlier role changed {path}.") });
        }
        for handed in &self.progress().handed {
            let steps = parse_acceptance(&handed.over.acceptance).unwrap_or_default();
            let steps: String =
                steps.iter().map(|step| format!("\nA browser will confirm: {step}")).collect();
            let mut roles = self.options.team.iter().flat_map(|team| &team.roles);
            let saved = roles
                .find(|earlier| earlier.name == handed.role)
                .and_then(|earlier| earlier.saves_to.as_ref());
            let text = saved.map_or(handed.over.text.clone(), |path| format!("It is in {path}."));
            parts.push(format!("From the {}:\n{text}{steps}", handed.role));
        }
        parts.extend((!tests.is_empty()).then(|| {
            format!("The team's tests, which must pass and can't be changed: {}", tests.join(", "))
        }));
        parts.extend(failing.map(|failure| format!("They fail now:\n{failure}")));
        parts.push(format!("Task: {}", self.task.text));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }
}
