use frontagent_agent::{Call, Output, Tool, ToolResult};
use frontagent_llm::TokenBudget;
use frontagent_mcp_kit::file::holds_secrets;
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;
use crate::images;
use crate::prompt::text::page;

/// Read a file, with line numbers, or look at an image.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReadFile {
    path: String,
    start_line: Option<usize>,
}

impl Tool<Toolbox> for ReadFile {
    const NAME: &str = "read_file";

    async fn run(self, toolbox: &Toolbox, mut call: Call<'_>) -> ToolResult {
        if holds_secrets(&self.path) {
            return Err(format!("{} holds secrets, which no model may read", self.path).into());
        }
        let context = &toolbox.context;
        if let Ok(path) = context.project().path(&self.path)
            && images::is_image(path.as_str().as_ref())
        {
            if !context.sees_images(toolbox.purpose) {
                return Err(format!("{path} is an image, and you can't see images").into());
            }
            let image = images::read(&context.project().absolute(&path), path.as_str())?;
            return toolbox.looked(
                "read",
                &self.path,
                Some(Output { images: vec![image], ..format!("{path}:").into() }),
            );
        }
        let found = show_file(toolbox, &self.path, self.start_line.unwrap_or(1), &mut call.budget);
        toolbox.looked("read", &self.path, found)
    }
}

/// Returns the lines from `first` on that fit, and notes that the model has seen them.
pub(crate) fn show_file(
    toolbox: &Toolbox,
    given: &str,
    first: usize,
    budget: &mut TokenBudget,
) -> Option<String> {
    let project = toolbox.context.project();
    let text = project.read_for_prompt(given)?;
    let path = project.path(given).ok()?;
    // A key may span lines, and is not recognised in part.
    let shown = page(given, &toolbox.context.secrets().hide_by_line(&text), first, budget);
    toolbox.seen().note_lines(path.as_str(), &text, first, shown.whole_until);
    Some(shown.text)
}
