//! What the model is told about one file. The part that every file shares comes first, for caching.

use std::path::Path;

use frontagent_guard::Guard;
use frontagent_mcp_kit::text::shorten;

use super::FileJob;
use crate::gate::Refusal;
use crate::limits::{MAX_FAILURE_BYTES, WHOLE_FILE_BYTES};
use crate::model::{Budget, Model};
use crate::scan::map;
use crate::session::Session;

impl Session {
    pub(super) fn code_instructions(&self, model: &Model) -> String {
        format!(
            "{}{}{}",
            include_str!("coder.md"),
            self.scan().description(!model.is_compact()),
            self.spec_for_prompt(model)
        )
    }

    pub(super) fn code_request(&self, model: &Model, job: &FileJob, current: Option<&str>) -> String {
        let (guard, path) = (self.guard(), job.file.path.as_str());
        let mut budget = model.project_budget();
        let mut parts = Vec::new();
        if model.is_compact() {
            parts.extend(current.is_none().then(|| self.style_sample(&guard, path, &mut budget)).flatten());
        } else {
            parts.extend((job.plan.plan.steps.len() > 1).then(|| plan_overview(job)));
            parts.extend(job.seen.iter().filter(|seen| budget.admits(seen)).cloned());
            parts.extend(self.related_files(&guard, job, &mut budget));
        }
        parts.extend(current.map(|text| format!("This is {}", fenced(path, text))));
        parts.push(format!("The task: {}", self.options.task));
        parts.extend(job.failure.map(|failure| format!("It was done, but now this fails:\n{failure}")));

        let verb = if current.is_some() { "Change" } else { "Write the new file" };
        let mut orders = vec![format!("{verb} {path}: {}", job.file.description)];
        orders.extend(job.file.exports.iter().map(|name| match name.as_str() {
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
                (model.is_compact() && signatures.contains(':') && budget.admits(&signatures))
                    .then(|| format!("That file has: {signatures}")),
            );
        }
        orders.extend(current.map(|text| {
            if is_small(text) {
                "Keep everything else as it is."
            } else {
                include_str!("edits.md").trim_end()
            }
            .to_owned()
        }));
        parts.push(orders.join("\n"));
        parts.join("\n\n")
    }

    /// A short file from the same folder. A small model follows an example far better than a rule.
    fn style_sample(&self, guard: &Guard, path: &str, budget: &mut Budget) -> Option<String> {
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
        let sample = std::fs::read_to_string(self.project.root.join(candidates.min()?.4)).ok()?;
        budget
            .admits(&sample)
            .then(|| format!("Another file, to show the project's style:\n{}", code_block(path, &sample)))
    }

    /// The plan's other files, this file's imports, then what suits the task: whole while that fits, else in brief.
    fn related_files(&self, guard: &Guard, job: &FileJob, budget: &mut Budget) -> Vec<String> {
        let path = job.file.path.as_str();
        let planned = job.plan.files().map(|file| file.path.to_string());
        let steps: Vec<_> = job.plan.files().map(|file| file.description.as_str()).collect();
        let subject =
            format!("{} {} {}", self.options.task, steps.join(" "), job.failure.unwrap_or_default());
        let ranked = map::ranked(guard, &subject);
        let suitable = ranked
            .iter()
            .filter(|file| !file.is_asset && file.path.contains('/'))
            .take(12)
            .map(|file| file.path.clone());
        let mut related: Vec<String> = Vec::new();
        for other in guard.outline(path).imports.into_iter().chain(planned).chain(suitable) {
            if other != path && !related.contains(&other) && !frontagent_mcp_kit::file::holds_secrets(&other)
            {
                related.push(other);
            }
        }
        let mut for_whole_files = budget.half();
        let mut shown = Vec::new();
        for other in &related {
            let Ok(text) = std::fs::read_to_string(self.project.root.join(other)) else { continue };
            let whole = Some(fenced(other, &text)).filter(|whole| for_whole_files.admits(whole));
            let brief = || {
                Some(guard.signatures(other))
                    .filter(|text| !text.is_empty())
                    .map(|text| format!("Signatures in {}", fenced(other, &text)))
            };
            shown.extend(whole.or_else(|| brief().filter(|brief| budget.admits(brief))));
        }
        let rest = ranked
            .iter()
            .filter(|other| other.path != path && !related.contains(&other.path))
            .map(map::MappedFile::line);
        let rest: Vec<_> = rest.take(100).take_while(|other| budget.admits(other)).collect();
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
    let line = |file: &crate::plan::FileWork| {
        let exports = if file.exports.is_empty() {
            String::new()
        } else {
            format!(" (exports {})", file.exports.join(", "))
        };
        format!("\n- {}{exports}: {}", file.path, file.description)
    };
    let installs = job
        .plan
        .plan
        .steps
        .iter()
        .filter(|step| step.action == "run_command")
        .map(|step| format!("\n- run `{}`", step.target()));
    let steps: String = job.plan.files().map(line).chain(installs).collect();
    format!(
        "The plan. Other requests carry out its other steps, so count on those, even where the files below don't show them yet:{steps}"
    )
}

pub(super) fn is_small(text: &str) -> bool {
    text.len() <= WHOLE_FILE_BYTES
}

/// The text in a fence that nothing inside it can close.
pub(super) fn code_block(path: &str, text: &str) -> String {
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
