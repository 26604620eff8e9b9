//! The tools for `SKILL.md` skills.

use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_skills::Skill;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Toolset;
use crate::config::Config;

/// Load a skill's rules, or with "skill/path" one of its files.
#[derive(Deserialize, JsonSchema)]
pub(super) struct LoadSkill {
    name: String,
}

impl Tool<Toolset<'_>> for LoadSkill {
    const NAME: &'static str = "load_skill";

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let (name, path) = self.name.split_once('/').unwrap_or((&self.name, "SKILL.md"));
        let skill = find(tools.config, name)?;
        let text = match path {
            "SKILL.md" => Some(skill.instructions.clone()),
            _ if holds_secrets(path) => None,
            _ => skill.read(path),
        };
        let text = text.ok_or_else(|| format!("the skill {name} has no text file {path}"))?;
        Ok(call.budget.cut(&text).into())
    }
}

/// List a skill's other files.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListSkillFiles {
    name: String,
}

impl Tool<Toolset<'_>> for ListSkillFiles {
    const NAME: &'static str = "list_skill_files";

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let name = &self.name;
        let mut list = format!("{name}/SKILL.md");
        for path in find(tools.config, name)?.files() {
            if !holds_secrets(&path) {
                list += &format!("\n{name}/{path}");
            }
        }
        Ok(call.budget.cut(&list).into())
    }
}

fn find<'a>(config: &'a Config, name: &str) -> Result<&'a Skill, String> {
    let skill = config.skills.get(name).ok().filter(|skill| skill.is_offered_to_models);
    skill.ok_or_else(|| format!("there is no skill `{name}`"))
}
