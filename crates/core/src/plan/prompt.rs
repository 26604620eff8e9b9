//! What the planner is told. The part that stays the same through a run comes first, for caching.

use frontagent_llm::{Message, Request};

use super::schema::{Choices, compact_schema, plan_schema};
use crate::Error;
use crate::generate::fenced;
use crate::heal::HealBrief;
use crate::limits::MAX_SHOWN_FILES;
use crate::map::{self, MappedFile};
use crate::model::Model;
use crate::session::Session;

/// What a plan is wanted for.
pub(crate) enum Brief<'a> {
    Task,
    Heal(&'a HealBrief),
}

impl Session {
    pub(super) fn plan_request(&self, model: &Model, brief: &Brief) -> Result<Request, Error> {
        let (purpose, mut files) = match brief {
            Brief::Task => ("plan", self.ranked_files(&self.task.text, &self.task.files)),
            Brief::Heal(heal) => ("heal", self.ranked_files(&heal.attempt.failure(), &heal.suspects())),
        };
        let (system, ask, schema) = if model.is_compact() {
            files.retain(|file| !file.is_asset && self.project.protection(&file.path).is_none());
            let (ask, choices) = self.compact_request(model, brief, &files);
            (include_str!("planner.md").trim_end().to_owned(), ask, compact_schema(&choices))
        } else {
            let ask = match brief {
                Brief::Task => self.task_request(&files),
                Brief::Heal(heal) => self.heal_request(model, heal),
            };
            let is_heal = matches!(brief, Brief::Heal(_));
            let shown = self.map_with_contents(model, &files, is_heal);
            let tools: String = self
                .custom_tools_that_fit(|_| true)?
                .iter()
                .map(|tool| {
                    format!("\n- {}: {} Its arguments: {}", tool.name, tool.description, tool.parameters)
                })
                .collect();
            let schema = plan_schema(is_heal, !tools.is_empty(), !self.features_to_try().is_empty());
            let tools = if tools.is_empty() {
                tools
            } else {
                format!("\n\n{}{tools}", include_str!("tools.md").trim_end())
            };
            (self.planner_instructions(model) + &tools, format!("{shown}\n\n{ask}"), schema)
        };
        let (existing, new) = self.spelled_out();
        // Else each new file would get an importer, as in the first example.
        let alone = (existing.is_empty() && !new.is_empty()).then_some(include_str!("example-alone.md"));
        let examples = [include_str!("examples.md")]
            .into_iter()
            .chain(alone)
            .flat_map(|examples| examples.trim_end().split("\n---\n"))
            .zip([Message::User, Message::Assistant].into_iter().cycle());
        let mut messages = vec![Message::System(system)];
        // A small model plans only when it is shown how.
        messages.extend(examples.filter(|_| model.is_compact()).map(|(text, role)| role(text.to_owned())));
        messages.push(Message::User(ask));
        Ok(Request { purpose, messages, schema: Some(schema), ..Request::default() })
    }

    fn planner_instructions(&self, model: &Model) -> String {
        let scan = self.scan();
        format!(
            "{}\n{}\n{} Its package manager is {}.{}{}{}{}",
            include_str!("planner-detail.md"),
            self.ways_to_look(),
            scan.description(true),
            scan.package_manager,
            self.guidance(model),
            self.skill_catalogue(model),
            self.skills_in_use(model, false),
            self.knowledge(model)
        )
    }

    fn task_request(&self, files: &[MappedFile]) -> String {
        let guidance = self.host.skills.for_task(&self.task).map(|skill| skill.guidance(&self.task));
        let page =
            self.task.url.as_ref().map(|url| format!("It is about the page {}", super::local_path(url)));
        let new_project = self.is_preview.then(|| include_str!("new-project.md").trim_end().to_owned());
        let delivery = r#"Set "repository" to "commit" or "pull_request" if the task itself asks for that, and otherwise to "none"."#;
        let used = files.iter().filter(|file| file.named && !file.importers.is_empty()).take(4);
        let used: String = used
            .map(|file| format!("\n{} is imported by {}", file.path, file.importers.join(", ")))
            .collect();
        let task = format!("\nTask: {}{}{used}", self.task.text, naming(files));
        let features = Some(self.features_to_try()).filter(|features| !features.is_empty());
        let features =
            features.map(|titles| format!("\n{}{}", include_str!("features.md"), serde_json::json!(titles)));
        let parts = [guidance, new_project, Some(delivery.to_owned()), Some(task), page, features];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n").trim().to_owned()
    }

    fn heal_request(&self, model: &Model, heal: &HealBrief) -> String {
        let mut room = model.section_room();
        let facts = self.ledger.facts().clone().for_prompt(&self.guard(), &self.project.root);
        let acceptance: Vec<_> = heal.acceptance.iter().map(ToString::to_string).collect();
        let failed = heal.attempt.failed_steps.join(", ");
        let parts = [
            Some(format!("This was the task: {}", self.task.text)),
            Some(facts).filter(|facts| !facts.is_empty()),
            Some(heal.changes_for_prompt(&mut room)).filter(|changes| !changes.is_empty()),
            (!acceptance.is_empty()).then(|| format!("Its acceptance steps: {}", acceptance.join("; "))),
            (!heal.earlier.is_empty()).then(|| format!("Fixes tried so far:\n- {}", heal.earlier.join("\n- "))),
            Some(format!("Task: Fix this failure.\n{}", heal.attempt.failure())),
            (!failed.is_empty()).then(|| format!(
                "The failed steps ({failed}) are tried again after your fix. In \"replaces\", name any that your fix takes the place of.\nStill to run:\n{}",
                heal.waiting.join("\n")
            )),
            failed.is_empty().then(|| r#"No step failed, so leave "replaces" empty."#.to_owned()),
            heal.warning.map(str::to_owned),
            Some(include_str!("heal.md").trim_end().to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }

    fn compact_request<'a>(
        &'a self,
        model: &Model,
        brief: &'a Brief,
        files: &'a [MappedFile],
    ) -> (String, Choices<'a>) {
        let mut room = model.project_room();
        let mut listed: Vec<_> =
            files.iter().map(|file| file.path.as_str()).take_while(|path| room.admits(path)).collect();
        listed.sort_unstable();
        // It copies a quotation mark unescaped, which ends the JSON string.
        let (task, named) = (self.task.text.replace('"', "'"), named(files));
        let (existing, mut creatable) = self.spelled_out();
        // Left free, it has a new file imported all over the project.
        let importers = (!creatable.is_empty()).then(|| named.clone());
        // A task that gives paths says where the change belongs.
        let is_placed = !existing.is_empty() && !named.is_empty();
        let (ask, patchable) = match brief {
            Brief::Task => (format!("Task: {task}"), if is_placed { named } else { listed.clone() }),
            Brief::Heal(heal) => {
                let (failure, changed) = (heal.attempt.failure(), heal.changed().join(", "));
                let again = heal.warning.map(|warning| format!("\n{warning}")).unwrap_or_default();
                // Given a choice, a small model mends the wrong file.
                let blamed = named.iter().filter_map(|path| Some((failure.find(path)?, *path))).min();
                creatable = heal.unwritten(&self.project.root);
                let patchable = match blamed {
                    _ if !creatable.is_empty() => Vec::new(),
                    _ if named.is_empty() => listed.clone(),
                    Some((_, path)) if heal.warning.is_none() => vec![path],
                    _ => named,
                };
                (
                    format!(
                        "This was done: {task}\nIt changed: {changed}\n\nTask: Fix this failure.\n{failure}{again}"
                    ),
                    patchable,
                )
            }
        };
        let is_task = matches!(brief, Brief::Task);
        // It would edit those paths with `sed`. A package that they turn out to need is installed by a heal.
        let is_about_files = is_task && (is_placed || !creatable.is_empty());
        let may_install = !is_about_files && self.project.protection("package.json").is_none();
        let may_create = is_task && !(is_placed && creatable.is_empty());
        let importers = importers.unwrap_or_else(|| patchable.clone());
        let choices = Choices { patchable, may_create, creatable, importers, may_install };
        (format!("Files:\n{}\n\n{ask}{}", listed.join("\n"), naming(files)), choices)
    }

    /// The files with their exports, then the text of those that matter most.
    fn map_with_contents(&self, model: &Model, files: &[MappedFile], only_named: bool) -> String {
        let mut room = model.project_room();
        let mut for_map = room.share(2);
        let map = map::for_prompt(files, &mut for_map);
        room.regain(for_map);
        let readable = files.iter().filter(|file| {
            !file.is_asset && (file.named || !only_named && self.project.protection(&file.path).is_none())
        });
        let texts = readable
            .take(MAX_SHOWN_FILES)
            .filter_map(|file| Some(fenced(&file.path, &self.project.read_for_prompt(&file.path)?)));
        let texts: Vec<_> = texts.filter(|text| room.admits(text)).collect();
        format!("{map}\n\n{}", texts.join("\n\n")).trim_end().to_owned()
    }
}

fn named(files: &[MappedFile]) -> Vec<&str> {
    files.iter().filter(|file| file.named).map(|file| file.path.as_str()).take(12).collect()
}

fn naming(files: &[MappedFile]) -> String {
    match named(files).join(", ") {
        names if names.is_empty() => names,
        names => format!("\nIt names: {names}"),
    }
}
