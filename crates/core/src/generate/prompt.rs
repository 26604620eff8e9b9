//! What the model is told about one file. The part that every file shares comes first, for caching.

use std::path::Path;
use std::sync::OnceLock;

use frontagent_guard::Guard;
use frontagent_mcp_kit::text::shorten;
use frontagent_verify::limits::MAX_FAILURE_BYTES;

use super::FileJob;
use crate::gate::Refusal;
use crate::limits::WHOLE_FILE_BYTES;
use crate::map::MappedFile;
use crate::model::{Model, Room};
use crate::plan::is_component_file;
use crate::session::Session;

/// The project's files, ranked once for all the steps of a plan.
pub(crate) type Surroundings = OnceLock<Vec<MappedFile>>;

impl Session {
    pub(super) fn code_instructions(&self, model: &Model) -> String {
        format!(
            "{}{}{}{}{}",
            if model.is_compact() { include_str!("coder.md") } else { include_str!("editor.md") },
            self.scan().description(!model.is_compact()),
            self.guidance(model),
            self.skills_in_use(model, true),
            self.knowledge(model)
        )
    }

    pub(super) fn code_request(&self, model: &Model, job: &FileJob, current: Option<&str>) -> String {
        let ranked =
            if model.is_compact() { &[][..] } else { job.surroundings.get_or_init(|| self.ranked_for(job)) };
        let (facts, failure) = (self.ledger.facts().clone(), job.heal.map(|heal| heal.attempt.failure()));
        let acceptance: Vec<_> = job
            .heal
            .map_or(&job.plan.acceptance, |heal| &heal.acceptance)
            .iter()
            .map(ToString::to_string)
            .collect();
        let (guard, path) = (self.guard(), job.file.path.as_str());
        let mut room = model.project_room();
        let mut parts = Vec::new();
        if model.is_compact() {
            if current.is_none() {
                // Code that is to move must be seen.
                let sources = self
                    .spelled_out()
                    .0
                    .into_iter()
                    .filter_map(|other| Some(fenced(other, &self.project.read_for_prompt(other)?)));
                parts.extend(sources.filter(|text| room.admits(text)));
                parts.extend(parts.is_empty().then(|| self.style_sample(&guard, path, &mut room)).flatten());
            }
        } else {
            parts.extend((job.plan.plan.steps.len() > 1).then(|| plan_overview(job)));
            parts.extend((self.options.verify && !acceptance.is_empty()).then(|| {
                format!("A browser will then check, by these very words: {}", acceptance.join("; "))
            }));
            let changes = job.heal.map(|heal| heal.changes_for_prompt(&mut model.section_room()));
            let known = [job.seen.clone(), self.notes_for(path)].concat();
            parts.extend(known.into_iter().filter(|text| room.admits(text)));
            parts.extend(self.related_files(&guard, job, ranked, &mut room));
            parts.extend(
                [Some(facts.for_prompt(&guard, &self.project.root)), changes]
                    .into_iter()
                    .flatten()
                    .filter(|text| !text.is_empty()),
            );
        }
        parts.extend(current.map(|text| format!("This is {}", fenced(path, text))));
        parts.push(format!("The task: {}", self.options.task));
        parts.extend(failure.map(|failure| format!("It was done, but now this fails:\n{failure}")));
        parts.extend(job.heal.and_then(|heal| heal.warning).map(str::to_owned));

        let verb = if current.is_some() { "Change" } else { "Write the new file" };
        let mut orders = vec![format!("{verb} {path}: {}", job.file.description)];
        orders.extend(Some(job.file.guidance.clone()).filter(|guidance| !guidance.is_empty()));
        let to_write = job.file.exports.iter().filter(|name| *name != "default" || !is_component_file(path));
        orders.extend(to_write.map(|name| match name.as_str() {
            "default" => "It must have a default export.".to_owned(),
            name => format!("It must export {name} by name."),
        }));
        for other in job.must_use() {
            let signatures = guard.signatures(other.path.as_str());
            let usage = bare_component(other, &signatures)
                .map_or("use it".to_owned(), |name| format!("render `<{name} />`"));
            // Only a small model is dictated the line: a promised export may be a type, or not needed here.
            orders.push(match guard.import_line(path, other.path.as_str()).filter(|_| model.is_compact()) {
                Some(line) => format!("Add `{line}` and {usage}."),
                None => format!("Import what you need from {} and {usage}.", other.path),
            });
            // A signature with no parameters tells a small model nothing, and tempts it to write that function.
            orders.extend(
                (model.is_compact() && signatures.contains(':') && room.admits(&signatures))
                    .then(|| format!("That file has: {signatures}")),
            );
        }
        orders.extend(current.map(|text| {
            match (model.is_compact(), is_small(text)) {
                (true, true) => "Keep everything else as it is.",
                (true, false) => include_str!("edits.md").trim_end(),
                (false, true) => "Keep whatever the change doesn't concern.",
                (false, false) => "This file is long, so send edits.",
            }
            .to_owned()
        }));
        parts.push(orders.join("\n"));
        parts.join("\n\n")
    }

    /// A short file from the same folder. A small model follows an example far better than a rule.
    fn style_sample(&self, guard: &Guard, path: &str, room: &mut Room) -> Option<String> {
        let is_alike = |other: &&String| {
            let (other, path) = (Path::new(other), Path::new(path));
            other != path && other.extension() == path.extension()
        };
        let candidates = guard.files().iter().filter(is_alike).filter_map(|other| {
            let size = self.project.root.join(other).metadata().ok()?.len();
            let elsewhere = Path::new(other).parent() != Path::new(path).parent();
            // What the sample imports, the model would import too.
            let outline = guard.outline(other);
            Some((outline.exports.is_empty(), elsewhere, outline.used_names.len(), size, other))
        });
        let sample = self.project.read_for_prompt(candidates.min()?.4)?;
        room.admits(&sample)
            .then(|| format!("Another file, to show the project's style:\n{}", code_block(path, &sample)))
    }

    /// What the planner has read comes first.
    fn ranked_for(&self, job: &FileJob) -> Vec<MappedFile> {
        let steps: Vec<_> = job.plan.files().map(|file| file.description.as_str()).collect();
        let failure = job.heal.map(|heal| heal.attempt.failure()).unwrap_or_default();
        let given: Vec<_> = self.task.files.iter().cloned().chain(self.ledger.facts().read.clone()).collect();
        self.ranked_files(&format!("{} {} {failure}", self.task.text, steps.join(" ")), &given)
    }

    /// This file's imports, the plan's other files, then what suits the task: whole while that fits, else in brief.
    fn related_files(
        &self,
        guard: &Guard,
        job: &FileJob,
        ranked: &[MappedFile],
        room: &mut Room,
    ) -> Vec<String> {
        let path = job.file.path.as_str();
        // A file that exists shows the project's style itself, and one of many like it needs none of the others.
        let is_new = !self.project.absolute(&job.file.path).exists();
        let is_one_of_many = !is_new && job.plan.files().count() > 4;
        let planned = job
            .plan
            .files()
            .filter(|file| !is_one_of_many || !file.exports.is_empty())
            .map(|file| file.path.to_string());
        let suitable = ranked
            .iter()
            .filter(|file| !file.is_asset && file.path.contains('/'))
            // Knowledge comes as the passages that bear on the task.
            .filter(|file| file.named || !file.path.to_lowercase().starts_with("knowledge/"))
            .take(if is_new { 12 } else { 3 * usize::from(!is_one_of_many) })
            .map(|file| file.path.clone());
        let mut related: Vec<String> = Vec::new();
        let imported = guard.outline(path).imports;
        let imports = imported.len();
        for other in imported.into_iter().chain(planned).chain(suitable) {
            if other != path && !related.contains(&other) {
                related.push(other);
            }
        }
        let mut for_whole_files = room.share(2);
        let mut shown = Vec::new();
        for (index, other) in related.iter().enumerate() {
            let Some(text) = self.project.read_for_prompt(other) else { continue };
            let whole = Some(fenced(other, &text))
                .filter(|whole| (!is_one_of_many || index >= imports) && for_whole_files.admits(whole));
            let brief = || {
                Some(guard.signatures(other))
                    .filter(|text| !text.is_empty())
                    .map(|text| format!("Signatures in {}", fenced(other, &text)))
            };
            shown.extend(whole.or_else(|| brief().filter(|brief| room.admits(brief))));
        }
        let rest = ranked
            .iter()
            .filter(|other| other.path != path && !related.contains(&other.path))
            .map(MappedFile::line);
        let rest: Vec<_> =
            rest.take(if is_new { 100 } else { 40 }).take_while(|other| room.admits(other)).collect();
        shown.extend(
            (!rest.is_empty()).then(|| format!("Other files, with their exports:\n{}", rest.join("\n"))),
        );
        shown
    }
}

/// The file's one export, if that is a component that takes no props. Models like to invent some.
fn bare_component<'a>(file: &'a crate::plan::FileWork, signatures: &str) -> Option<&'a str> {
    let [name] = &file.exports[..] else { return None };
    let takes_nothing =
        [format!(" {name}()"), format!(" {name} = ()")].iter().any(|form| signatures.contains(form));
    (file.path.as_str().ends_with("sx") && name.starts_with(char::is_uppercase) && takes_nothing)
        .then_some(name)
}

fn plan_overview(job: &FileJob) -> String {
    let steps = job.plan.plan.steps.iter().filter(|step| !step.is_for_repository());
    let steps: String = steps.map(|step| format!("\n{}", step.outline())).collect();
    format!(
        "The plan. Other requests carry out its other steps, so count on those, even where the files below don't show them yet:{steps}"
    )
}

pub(super) fn is_small(text: &str) -> bool {
    text.len() <= WHOLE_FILE_BYTES
}

/// The text in a fence that nothing inside it can close.
pub(crate) fn code_block(path: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = Path::new(path).extension().unwrap_or_default().to_string_lossy();
    format!(
        "{fence}{language}\n{}\n{fence}",
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim_end_matches('\n')
    )
}

pub(crate) fn fenced(path: &str, text: &str) -> String {
    format!("{path}:\n{}", code_block(path, text))
}

pub(super) fn repair(path: &str, refusal: &Refusal) -> String {
    format!("That was refused:\n{}\nFix this, and send the whole of {path} again.", objections(refusal))
}

pub(super) fn warning(refusal: &Refusal) -> String {
    format!(
        "An earlier reply was refused, and none of it was kept. Avoid its mistakes:\n{}",
        objections(refusal)
    )
}

fn objections(refusal: &Refusal) -> String {
    let quoted = refusal.diagnostics.iter().map(|found| match &found.excerpt {
        Some(excerpt) => format!("- {found}\n  in: {}", excerpt.text.trim()),
        None => format!("- {found}"),
    });
    let all: Vec<_> = quoted.chain(refusal.reasons.iter().map(|reason| format!("- {reason}"))).collect();
    shorten(&all.join("\n"), MAX_FAILURE_BYTES)
}
