//! The tools of the user's own MCP servers, and the caller's.

use std::sync::Arc;

use frontagent_agent::{Call, Output, Registry, ToolResult};
use frontagent_llm::limits::IMAGE_TOKENS;
use frontagent_text::count;
use futures::future::BoxFuture;

use super::toolbox::{Toolbox, step_of};
use crate::context::Context;
use crate::external::{ExternalTool, ToolAnswer};
use crate::limits::TOOLS_SHARE;
use crate::{Error, execute};

/// Adds those that are `wanted`, as far as the model's prompts have room for them.
pub(super) fn add_fitting(
    context: &Context,
    tools: &mut Registry<Toolbox>,
    external: &[Arc<dyn ExternalTool>],
    wanted: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    let mut budget = context.budget(TOOLS_SHARE);
    let mut left_out = Vec::new();
    for tool in external {
        let spec = tool.spec();
        if !wanted(&spec.name) {
            continue;
        }
        if budget.spend(spec.tokens()) {
            tools.add_described(spec, !tool.is_read_only(), run);
        } else {
            left_out.push(spec.name);
        }
    }
    let Some(first) = left_out.first() else { return Ok(()) };
    context.log.notice_once(format!(
        "this model's prompts have no room for {}, such as {first}",
        count(left_out.len(), "MCP tool")
    ))
}

fn run<'a>(toolbox: &'a Toolbox, mut call: Call<'a>) -> BoxFuture<'a, ToolResult> {
    Box::pin(async move {
        if call.changes_things {
            toolbox.begin_change().await?;
        }
        let outcome =
            execute::use_tool(&toolbox.context, &step_of(&call, call.arguments.clone()), true).await;
        let ToolAnswer { text, mut images } = outcome.map_err(|error| toolbox.tolerate_refusal(error))?;
        images.retain(|_| call.budget.spend(IMAGE_TOKENS));
        Ok(Output { images, ..call.budget.cut(&text).into() })
    })
}
