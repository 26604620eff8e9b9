//! The file in which each key of each tool's output is stored.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use crate::Pack;
use crate::Tool::{self, *};

pub(super) struct Home {
    pub(super) path: &'static str,
    parts: &'static [(Tool, &'static [&'static str])],
}

#[rustfmt::skip]
pub(super) static HOMES: [Home; 14] = [
    Home { path: "runtime/gameConfig.json", parts: &[
        (UiArchitecture, &["width", "height", "theme"]),
        (Economy, &["resources", "actions"]),
        (SystemDesign, &["timers", "triggered", "goals"]),
    ] },
    Home { path: "runtime/sceneDefinitions.json", parts: &[(SceneDesign, &["startScene", "scenes"])] },
    Home { path: "runtime/assetManifest.json", parts: &[(Proposal, &["style", "palette"]), (AssetManifest, &["images", "sounds"])] },
    Home { path: "runtime/layoutConfig.json", parts: &[(Layout, &["objects"])] },
    Home { path: "runtime/copywritingConfig.json", parts: &[(Copywriting, &["language", "texts"])] },
    Home { path: "runtime/timelineConfig.json", parts: &[(Timeline, &["sequences"])] },
    Home { path: "runtime/interactionConfig.json", parts: &[(Layout, &["bindings", "triggers"])] },
    Home { path: "runtime/lightingRenderConfig.json", parts: &[(SceneDesign, &["lighting"])] },
    Home { path: "notes/gameplay.json", parts: &[(Gameplay, &["genre", "coreLoop", "longLoop", "verbs", "feedback"])] },
    Home { path: "notes/system_design.json", parts: &[(SystemDesign, &["systems", "mechanics"])] },
    Home { path: "notes/proposal.json", parts: &[(Proposal, &["name", "pitch", "audience", "pillars", "toValidate"])] },
    Home { path: "notes/ui_architecture.json", parts: &[(UiArchitecture, &["regions"])] },
    Home { path: "notes/story.json", parts: &[(Story, &["world", "synopsis", "events"])] },
    Home { path: "notes/character.json", parts: &[(Character, &["characters"])] },
];

static SCHEMAS: LazyLock<BTreeMap<&str, Value>> = LazyLock::new(|| {
    let of_tools = Tool::ALL.map(Tool::schema);
    let schema_of = |home: &Home| {
        let own = home
            .keys()
            .map(|(tool, key)| (key.to_owned(), of_tools[tool as usize]["properties"][key].clone()));
        let properties: Map<_, _> =
            [("$schema".to_owned(), json!({ "type": "string" }))].into_iter().chain(own).collect();
        let is_required = |(tool, key): &(Tool, &str)| {
            of_tools[*tool as usize]["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)))
        };
        let required: Vec<_> = home.keys().filter(is_required).map(|(_, key)| key).collect();
        json!({
            "$schema": of_tools[0]["$schema"],
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    };
    HOMES.iter().map(|home| (home.path, schema_of(home))).collect()
});

impl Home {
    pub(super) fn keys(&self) -> impl Iterator<Item = (Tool, &'static str)> {
        self.parts.iter().flat_map(|(tool, keys)| keys.iter().map(|key| (*tool, *key)))
    }

    pub(super) fn key_list(&self) -> String {
        self.keys().map(|(_, key)| format!("`{key}`")).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn owner_of(&self, wanted: &str) -> Option<Tool> {
        self.keys().find(|(_, key)| *key == wanted).map(|(tool, _)| tool)
    }

    pub(super) fn schema_path(&self) -> String {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        format!("schemas/{}", name.replace(".json", ".schema.json"))
    }

    pub(super) fn schema(&self) -> &'static Value {
        &SCHEMAS[self.path]
    }

    /// The file that an error in this tool's output is about, by the first key that it names.
    pub(super) fn named_in(tool: Tool, error: &str) -> String {
        let mut words = error.split(|letter: char| !letter.is_ascii_alphabetic());
        let home = words.find_map(|word| HOMES.iter().find(|home| home.owner_of(word) == Some(tool)));
        home.map_or_else(|| Pack::files_of(tool).join(" or "), |home| home.path.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_of_each_output_has_one_home() {
        for tool in Tool::ALL {
            let stored = HOMES.iter().flat_map(Home::keys).filter(|(owner, _)| *owner == tool);
            let mut stored: Vec<_> = stored.map(|(_, key)| key.to_owned()).collect();
            let mut keys: Vec<_> = tool.schema()["properties"].as_object().unwrap().keys().cloned().collect();
            stored.sort();
            keys.sort();
            assert_eq!(stored, keys, "{tool}");
        }
    }
}
