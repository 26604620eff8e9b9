use frontagent_agent::{Call, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;
use crate::prompt::skills;
use crate::prompt::text::page;

/// Load a skill's rules, or with "skill/path" one of its files.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct LoadSkill {
    name: String,
    start_line: Option<usize>,
}

impl Tool<Toolbox> for LoadSkill {
    const NAME: &str = "load_skill";

    async fn run(self, toolbox: &Toolbox, mut call: Call<'_>) -> ToolResult {
        let text = skills::read(&toolbox.context, &self.name);
        let found =
            text.map(|text| page(&self.name, &text, self.start_line.unwrap_or(1), &mut call.budget).text);
        toolbox.looked(Self::NAME, &self.name, found)
    }
}
