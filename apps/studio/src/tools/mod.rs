//! The tools of one reply.

mod address;
mod bash;
mod documents;
mod files;
mod http;
mod skills;
mod toolset;

use frontagent_agent::Registry;

pub(crate) use self::documents::page_of;
pub(crate) use self::toolset::{Setting, Toolset};

/// A small model loses its way among more.
const FOR_SMALL_MODELS: [&str; 3] = ["read_file", "write_file", "read_document"];

/// Returns those that can work for this reply.
pub(crate) fn offered<'a>(toolset: &Toolset<'a>) -> Registry<Toolset<'a>> {
    let mut tools = Registry::default();
    tools.add::<files::ReadFile>();
    tools.add::<files::WriteFile>();
    tools.add::<files::ListFiles>();
    tools.add::<files::DeleteFile>();
    if toolset.platform.launcher.sandbox_problem.is_none() {
        tools.add::<bash::Bash>();
    }
    tools.add::<http::HttpRequest>();
    tools.add::<documents::ReadDocument>();
    tools.add::<documents::WriteDocument>();
    tools.add::<skills::LoadSkill>();
    tools.add::<skills::ListSkillFiles>();
    if toolset.model.is_small() {
        tools.retain(|name| FOR_SMALL_MODELS.contains(&name));
    }
    tools
}
