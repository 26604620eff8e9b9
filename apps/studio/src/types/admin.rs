use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::error::Refusal;

#[derive(Deserialize, ToSchema, TS)]
pub(crate) struct AdminKey {
    pub(crate) key: String,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AdminSettings {
    pub(crate) name: String,
    /// Empty for no link.
    pub(crate) github_url: String,
    /// Empty for the built-in one.
    pub(crate) system_prompt: String,
    pub(crate) built_in_prompt: String,
    pub(crate) registration_open: bool,
    pub(crate) pins_allowed: bool,
    pub(crate) attachments_allowed: bool,
    /// For each user in a calendar month, in the chat and the builder together. 0 for none.
    pub(crate) user_token_limit: i64,
    /// For each project in all. 0 for none.
    pub(crate) project_token_limit: i64,
    /// Projects and games of one user that may be at work at once. 0 for no limit, like the next two.
    pub(crate) user_build_limit: i64,
    pub(crate) user_project_limit: i64,
    /// MiB in one user's projects and workspaces.
    pub(crate) user_disk_limit: i64,
    /// Of the webhook. The rest of its address is a secret.
    pub(crate) webhook_host: Option<String>,
    /// The default one is first.
    pub(crate) models: Vec<ModelEntry>,
    /// The names that a model's `provider` may have.
    pub(crate) providers: Vec<String>,
    /// Why the bash tool and the builder are off, if they are.
    pub(crate) bash_problem: Option<String>,
}

/// What is absent stays as it is.
#[derive(Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub(crate) struct SettingsChange {
    pub(crate) name: Option<String>,
    pub(crate) github_url: Option<String>,
    pub(crate) system_prompt: Option<String>,
    pub(crate) registration_open: Option<bool>,
    pub(crate) pins_allowed: Option<bool>,
    pub(crate) attachments_allowed: Option<bool>,
    /// 0 for none.
    pub(crate) user_token_limit: Option<u32>,
    pub(crate) project_token_limit: Option<u32>,
    pub(crate) user_build_limit: Option<u32>,
    pub(crate) user_project_limit: Option<u32>,
    /// In MiB.
    pub(crate) user_disk_limit: Option<u32>,
    /// Is sent `{"text": …}` when a build ends. Empty for none.
    pub(crate) webhook_url: Option<String>,
    /// A model's name.
    pub(crate) default_model: Option<String>,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ModelEntry {
    /// What users choose it by.
    pub(crate) name: String,
    pub(crate) provider: String,
    /// Without any password or query that it has.
    pub(crate) base_url: String,
    /// Its name at the provider.
    pub(crate) model: String,
    pub(crate) has_key: bool,
    pub(crate) context_tokens: usize,
    pub(crate) sees_images: bool,
    /// The admin said so. Otherwise it goes by the model's name and answers.
    pub(crate) is_sight_set: bool,
    /// It comes from the server's variables, and can't be changed here.
    pub(crate) is_from_environment: bool,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub(crate) struct ModelChange {
    /// Whose API the endpoint speaks.
    pub(crate) provider: String,
    /// The provider's own if absent or empty.
    pub(crate) base_url: Option<String>,
    pub(crate) model: String,
    /// If absent, the stored key is kept for as long as the endpoint stays the same. Empty for none.
    pub(crate) api_key: Option<String>,
    /// The provider's usual size if absent.
    pub(crate) context_tokens: Option<usize>,
    /// Judged by the model's name if absent.
    pub(crate) sees_images: Option<bool>,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Skill {
    pub(crate) name: String,
    pub(crate) description: String,
    /// Those that are built in can't be removed.
    pub(crate) is_built_in: bool,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct SkillList {
    pub(crate) skills: Vec<Skill>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Stats {
    pub(crate) users: i64,
    pub(crate) conversations: i64,
    pub(crate) messages: i64,
    /// Ever spent, in deleted conversations too.
    pub(crate) tokens: i64,
    /// The last 30, oldest first.
    pub(crate) days: Vec<Day>,
}

#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Day {
    /// Such as 2026-01-31, in UTC.
    pub(crate) date: String,
    pub(crate) replies: i64,
    pub(crate) tokens: i64,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct User {
    pub(crate) id: String,
    pub(crate) username: String,
    pub(crate) created_at: i64,
    pub(crate) conversations: i64,
    pub(crate) tokens: i64,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UserList {
    pub(crate) users: Vec<User>,
    pub(crate) has_more: bool,
}

#[derive(Deserialize, ToSchema, TS)]
pub(crate) struct NewPassword {
    pub(crate) password: String,
}

#[derive(Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Failure {
    pub(crate) happened_at: i64,
    pub(crate) username: Option<String>,
    pub(crate) place: FailurePlace,
    /// What the user was told.
    pub(crate) problem: Refusal,
    /// What they were not told, such as an address or a provider's words.
    pub(crate) detail: String,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FailurePlace {
    Chat,
    Builder,
    Games,
    /// Any other request.
    Server,
}

/// The newest is first.
#[derive(Serialize, ToSchema, TS)]
pub(crate) struct FailureList {
    pub(crate) failures: Vec<Failure>,
}
