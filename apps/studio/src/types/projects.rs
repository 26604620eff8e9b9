use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Card, Feature};

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BuilderInfo {
    /// Why nothing can be built or previewed here, if so.
    pub(crate) problem: Option<String>,
    /// The address of an app, with `*` for its label.
    pub(crate) apps_url: String,
    /// The user's, in this calendar month.
    pub(crate) tokens_used: i64,
    /// 0 for none.
    pub(crate) user_token_limit: i64,
    pub(crate) project_token_limit: i64,
}

#[derive(Deserialize, ToSchema, TS)]
#[ts(optional_fields)]
pub(crate) struct NewProject {
    /// If absent, the model names it after the first message.
    pub(crate) title: Option<String>,
    /// `react` (the default), `vue`, `svelte`, or a React app to start from: `dashboard`, `landing` or `shop`.
    pub(crate) template: Option<String>,
}

#[derive(Clone, Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProjectSummary {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) template: String,
    /// The number of the version in use.
    pub(crate) head: i64,
    /// That version's. Absent if QA has not seen it.
    pub(crate) verdict: Option<Verdict>,
    /// Absent unless there is work to finish, and nothing is running.
    pub(crate) resume: Option<Resume>,
    /// Grows with every change.
    pub(crate) revision: i64,
    pub(crate) is_busy: bool,
    pub(crate) tokens: i64,
    pub(crate) thumbnail_url: Option<String>,
    pub(crate) has_database: bool,
    pub(crate) updated_at: i64,
}

/// What `retry` would do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Resume {
    /// Go on where the work was cut short.
    Continue,
    /// Go on mending what fails its checks.
    Mend,
    /// Do the work anew, on the version in use.
    Restart,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProjectList {
    pub(crate) projects: Vec<ProjectSummary>,
    pub(crate) has_more: bool,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Project {
    #[serde(flatten)]
    pub(crate) summary: ProjectSummary,
    /// Its timeline, in order.
    pub(crate) cards: Vec<Card>,
    pub(crate) share: Option<Share>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Share {
    pub(crate) url: String,
    pub(crate) version: i64,
}

#[derive(Deserialize, ToSchema, TS)]
#[ts(optional_fields)]
pub(crate) struct Instruction {
    /// `@mike`, `@emma`, `@bob`, `@alex` or `@qa` in it addresses that role.
    pub(crate) content: String,
    /// `team` if absent.
    pub(crate) mode: Option<Mode>,
    pub(crate) model: Option<String>,
    /// The second model of a race.
    pub(crate) rival: Option<String>,
    pub(crate) target: Option<Target>,
    /// Makes it a request to fix a bug: these errors from the console, which may be none, and what QA last found.
    pub(crate) errors: Option<Vec<String>>,
    /// The hashes of pictures of what to build, as uploading gave them.
    pub(crate) pictures: Option<Vec<String>>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct UploadedPicture {
    pub(crate) hash: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Team,
    Engineer,
    /// Alex alone, with tools.
    Agent,
    /// Emma, Bob and Alex, with tools.
    Agents,
    Race,
}

/// The element that a message is about.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Target {
    pub(crate) file: String,
    pub(crate) line: u32,
    /// Such as `<button> Add`.
    pub(crate) label: String,
}

/// One of the three fields, as the card asks.
#[derive(Deserialize, ToSchema, TS)]
#[ts(optional_fields)]
pub(crate) struct CardAnswer {
    /// For Mike: the prompt to go on with.
    pub(crate) prompt: Option<String>,
    /// For Emma.
    pub(crate) features: Option<Vec<Feature>>,
    /// For a race: the version to keep.
    pub(crate) keep: Option<i64>,
    pub(crate) model: Option<String>,
}

#[derive(Deserialize, ToSchema, TS)]
#[ts(optional_fields)]
pub(crate) struct WithModel {
    /// The default one if absent.
    pub(crate) model: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Version {
    pub(crate) number: i64,
    /// The version that it was made from. 0 for the first.
    pub(crate) parent: i64,
    pub(crate) origin: Origin,
    /// What was built, the file that was edited, or the number that was restored.
    pub(crate) summary: String,
    pub(crate) model: Option<String>,
    pub(crate) tokens: i64,
    /// Absent if QA has not seen it.
    pub(crate) verdict: Option<Verdict>,
    /// What QA found wrong.
    pub(crate) problems: String,
    pub(crate) failing_features: Vec<String>,
    pub(crate) created_at: i64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    #[default]
    Template,
    Build,
    Edit,
    Restore,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Passed,
    Failed,
    /// A check could not run, or a feature was not tried.
    Unverified,
    /// The build ended early. Such a version is kept, and never takes the place of one that works.
    Unfinished,
}

/// The newest is first.
#[derive(Serialize, ToSchema, TS)]
pub(crate) struct VersionList {
    pub(crate) versions: Vec<Version>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Changes {
    pub(crate) files: Vec<ChangedFile>,
    pub(crate) screens: Vec<ChangedScreen>,
}

/// What QA saw at one place and width, where that differs from what it saw last.
#[derive(Serialize, ToSchema, TS)]
pub(crate) struct ChangedScreen {
    /// A page's path, or where the steps had led.
    pub(crate) scene: String,
    pub(crate) width: u32,
    /// The hashes of the pictures. There is none from before if QA had not been there.
    pub(crate) before: Option<String>,
    pub(crate) after: String,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ChangedFile {
    pub(crate) path: String,
    pub(crate) is_new: bool,
    pub(crate) is_removed: bool,
    /// Unified hunks. Absent if it is not text.
    pub(crate) diff: Option<String>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct SourceList {
    pub(crate) files: Vec<SourceFile>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct SourceFile {
    pub(crate) path: String,
    pub(crate) hash: String,
    pub(crate) size: usize,
    /// Absent if it is not text.
    pub(crate) lines: Option<usize>,
}

#[derive(Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub(crate) struct SourceText {
    pub(crate) path: String,
    pub(crate) content: String,
    /// A save is refused if the file's hash is no longer this.
    pub(crate) expected_hash: Option<String>,
}

#[derive(Deserialize, ToSchema, TS)]
pub(crate) struct SourceMove {
    pub(crate) from: String,
    pub(crate) to: String,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct FindingList {
    pub(crate) findings: Vec<Finding>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) is_error: bool,
    pub(crate) message: String,
    /// How to mend it.
    pub(crate) help: Option<String>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Preview {
    pub(crate) url: String,
    /// Changes when its dev server is started anew, and the page must be loaded again.
    pub(crate) run: String,
}

impl From<frontagent_core::Diagnostic> for Finding {
    fn from(found: frontagent_core::Diagnostic) -> Self {
        let is_error = found.is_error();
        Self {
            file: found.file,
            line: found.line,
            column: found.column,
            is_error,
            message: found.message,
            help: found.help,
        }
    }
}
