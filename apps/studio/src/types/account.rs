use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// What the page needs before anyone has signed in.
#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Site {
    pub(crate) name: String,
    pub(crate) favicon_url: Option<String>,
    pub(crate) background_url: Option<String>,
    pub(crate) github_url: Option<String>,
    pub(crate) registration_open: bool,
    pub(crate) pins_allowed: bool,
    pub(crate) attachments_allowed: bool,
    pub(crate) max_upload_bytes: usize,
    pub(crate) max_attachments: usize,
}

#[derive(Deserialize, ToSchema, TS)]
pub(crate) struct Credentials {
    /// A name or an email address. Letter case doesn't count.
    #[serde(alias = "email")]
    pub(crate) username: String,
    /// Eight characters or more, or four digits where PINs are allowed.
    #[serde(alias = "pin")]
    pub(crate) password: String,
}

/// The same as the cookie holds. Send it as a Bearer token.
#[derive(Serialize, ToSchema, TS)]
pub(crate) struct Token {
    pub(crate) token: String,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Me {
    pub(crate) id: String,
    pub(crate) username: String,
    /// The default one is first.
    pub(crate) models: Vec<ModelChoice>,
    /// False if no sandbox works on the server.
    pub(crate) has_bash: bool,
}

#[derive(Serialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ModelChoice {
    pub(crate) name: String,
    pub(crate) sees_images: bool,
}

#[derive(Deserialize, ToSchema, TS)]
pub(crate) struct PasswordChange {
    pub(crate) current: String,
    pub(crate) password: String,
}
