use frontagent_agent::{Call, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;

use super::toolbox::Toolbox;
use crate::prompt::skills;
use crate::prompt::text::list;

/// List a skill's other files.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ListSkillFiles {
    name: String,
}

impl Tool<Toolbox> for ListSkillFiles {
    const NAME: &str = "list_skill_files";

    async fn run(self, toolbox: &Toolbox, mut call: Call<'_>) -> ToolResult {
        let files = skills::files(&toolbox.context, &self.name);
        let found = list(&format!("{} {}", Self::NAME, self.name), &files, false, &mut call.budget);
        toolbox.looked(Self::NAME, &self.name, found)
    }
}
