//! What a role is told, and which tools it has.

use std::path::Path;

use frontagent_llm::TokenBudget;
use frontagent_mcp_kit::file::{holds_secrets, is_lockfile};
use frontagent_verify::steps::parse as parse_acceptance;

use super::file::BROWSER;
use super::proof::team_tests;
use crate::context::Context;
use crate::limits::{MAX_SHOWN_FILES, PROJECT_SHARE, SECTION_SHARE};
use crate::prompt::text::{code_block, fenced, paragraphs};
use crate::prompt::{knowledge, overview, ranking, skills};
use crate::roles::{Output, Role, Team};
use crate::tools::{self, EDITING, Toolbox, Tools, is_browser_tool};
use crate::{Error, small};

/// Returns the role's system prompt and its tools.
pub(super) async fn setup(
    context: &Context,
    role: &Role,
    may_answer: bool,
) -> Result<(String, Tools), Error> {
    let mut duties = format!("{}\n{}\n", include_str!("member.md"), role.prompt.trim());
    if role.hands_on(Output::Tests) {
        duties += include_str!("hands-on-tests.md");
    }
    if role.hands_on(Output::Code) {
        duties += include_str!("hands-on-code.md");
    }
    if may_answer {
        duties += include_str!("may-answer.md");
    }
    let mut tools = tools::offered(context, |tool| may_use(context, role, tool)).await?;
    let files = ranking::rank(context, &context.options.task, &context.options.files);
    let map = ranking::map(&files, &mut context.budget(SECTION_SHARE));
    let mut instructions = paragraphs([overview::instructions(context, &duties, &files), map]);
    small::fit_agent(context, &mut instructions, &mut tools, &duties);
    Ok((instructions, tools))
}

fn may_use(context: &Context, role: &Role, tool: &str) -> bool {
    let is_the_callers = context.host.tools.iter().any(|own| own.spec().name == tool);
    match tool {
        "hand_over" => true,
        "submit_plan" => false,
        "read_output" | "stop_command" => role.lists_tool("run_command"),
        _ if is_the_callers => role.lists_tool("run_command"),
        _ if EDITING.contains(&tool) && !role.hands_on(Output::Code) && !role.hands_on(Output::Tests) => {
            false
        }
        _ => role.lists_tool(tool) || is_browser_tool(tool) && role.lists_tool(BROWSER),
    }
}

/// Returns the role's first message. `failing` is what the team's tests say now.
pub(super) async fn assignment(
    context: &Context,
    team: &Team,
    role: &Role,
    toolbox: &Toolbox,
    failing: Option<String>,
) -> Result<String, Error> {
    let tests = team_tests(context, team);
    let mut budget = context.budget(PROJECT_SHARE);
    let mut parts = vec![skills::in_use(context, false)];
    parts.extend(reading(context, role, toolbox, &tests, &mut budget));
    for file in context.workspace.changes().await?.diffs {
        let path = &file.path;
        if tests.contains(path) || role.reads.contains(path) || is_lockfile(path) || holds_secrets(path) {
            continue;
        }
        let whole = format!("An earlier role changed {path}:\n{}", code_block("a.diff", &file.diff));
        parts.push(if budget.admit(&whole) { whole } else { format!("An earlier role changed {path}.") });
    }
    for handed in &context.log.progress().handed {
        let earlier = team.roles.iter().find(|earlier| earlier.name == handed.role);
        let mut text = match earlier.and_then(|earlier| earlier.saves_to.as_ref()) {
            Some(path) => format!("It is in {path}."),
            None => handed.text.clone(),
        };
        for step in parse_acceptance(&handed.acceptance).unwrap_or_default() {
            text += &format!("\nA browser will confirm: {step}");
        }
        parts.push(format!("From the {}:\n{text}", handed.role));
    }
    if !tests.is_empty() {
        parts.push(format!("The team's tests, which must pass and can't be changed: {}", tests.join(", ")));
    }
    parts.extend(failing.map(|failure| format!("They fail now:\n{failure}")));
    parts.push(format!("Task: {}", context.options.task));
    Ok(paragraphs(parts))
}

/// Returns the team's tests, the files that the role reads, and what the knowledge has beside those.
fn reading(
    context: &Context,
    role: &Role,
    toolbox: &Toolbox,
    tests: &[String],
    budget: &mut TokenBudget,
) -> Vec<String> {
    // The folder may be spelt `Knowledge/`.
    let is_under = |file: &str, place: &str| {
        Path::new(&file.to_lowercase()).starts_with(place.trim_start_matches("./").to_lowercase())
    };
    let places: Vec<_> = context.options.files.iter().chain(&role.reads).collect();
    let mut paths = tests.to_vec();
    paths.extend(
        context
            .workspace
            .guard()
            .files()
            .iter()
            .filter(|file| places.iter().any(|place| is_under(file, place)))
            .cloned(),
    );

    let mut parts = Vec::new();
    let mut passages = knowledge::passages(context);
    let mut unshown = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        if index < MAX_SHOWN_FILES
            && let Some(text) = context.project().read_for_prompt(path)
            && budget.admit(&fenced(path, &text))
        {
            toolbox.seen().note_whole(path, &text);
            passages.retain(|passage| passage.path != *path);
            parts.push(fenced(path, &text));
        } else {
            unshown.push(path.as_str());
        }
    }
    if !unshown.is_empty() {
        parts.push(format!("Not shown: {}", context.budget(SECTION_SHARE).cut(&unshown.join(", "))));
    }
    parts.push(knowledge::section(&passages, context.budget(SECTION_SHARE)));
    parts
}
