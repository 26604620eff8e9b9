//! The tools that a model has in a project. Each is a file of this folder, and a line of [`built_in`].

mod acceptance;
mod apply_patch;
mod background;
mod browser;
mod create_file;
mod delete_file;
mod editing;
mod external;
mod hand_over;
mod list_directory;
mod list_skill_files;
mod load_skill;
mod move_file;
mod rag_query;
mod read_file;
mod read_output;
mod run_command;
mod search_code;
mod seen;
mod stop_command;
mod submit_plan;
mod toolbox;
mod verify;

use frontagent_agent::Registry;

pub(crate) use self::browser::{destination, has_app, is_browser_tool, running_app};
pub(crate) use self::list_directory::listing;
pub(crate) use self::read_file::show_file;
pub(crate) use self::seen::SeenFiles;
pub(crate) use self::submit_plan::submit;
pub(crate) use self::toolbox::{Access, Handed, Toolbox};
use crate::Error;
use crate::context::Context;

pub(crate) type Tools = Registry<Toolbox>;

/// The tools that read the project and the team's knowledge.
pub(crate) const LOOKING: [&str; 6] =
    ["read_file", "list_directory", "search_code", "rag_query", "load_skill", "list_skill_files"];
pub(crate) const EDITING: [&str; 4] = ["create_file", "apply_patch", "move_file", "delete_file"];

pub(crate) fn built_in() -> Tools {
    let mut tools = Tools::default();
    tools.add::<read_file::ReadFile>();
    tools.add::<list_directory::ListDirectory>();
    tools.add::<search_code::SearchCode>();
    tools.add::<rag_query::RagQuery>();
    tools.add::<load_skill::LoadSkill>();
    tools.add::<list_skill_files::ListSkillFiles>();
    tools.add::<create_file::CreateFile>();
    tools.add::<apply_patch::ApplyPatch>();
    tools.add::<move_file::MoveFile>();
    tools.add::<delete_file::DeleteFile>();
    tools.add::<run_command::RunCommand>();
    tools.add::<read_output::ReadOutput>();
    tools.add::<stop_command::StopCommand>();
    tools.add::<verify::Verify>();
    tools.add::<submit_plan::SubmitPlan>();
    tools.add::<hand_over::HandOver>();
    browser::add_all(&mut tools);
    tools.after_each_change(Toolbox::watch_background);
    tools
}

/// Returns the tools that are `wanted` and that can work here, with those from outside.
pub(crate) async fn offered(context: &Context, wanted: impl Fn(&str) -> bool) -> Result<Tools, Error> {
    let has_app = browser::has_app(context);
    let can_work = |name: &str| match name {
        "rag_query" => context.host.retriever.is_some(),
        name => has_app || !is_browser_tool(name),
    };
    let mut tools = built_in();
    tools.retain(|name| wanted(name) && can_work(name));
    let external = context.load_external_tools().await?;
    external::add_fitting(context, &mut tools, external, wanted)?;
    Ok(tools)
}
