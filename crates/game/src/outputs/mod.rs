//! What each tool returns. The comments on these types reach the model and the pack's JSON Schemas.

macro_rules! shapes {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

mod experience;
mod foundation;
mod mapping;
mod preparation;

use frontagent_llm::structured::strict_schema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

pub use self::experience::*;
pub use self::foundation::*;
pub use self::mapping::*;
pub use self::preparation::*;
use crate::Tool;
use crate::limits::MAX_ITEMS;

macro_rules! outputs {
    ($($tool:ident $field:ident: $shape:ty,)*) => {
        /// Each is absent until its tool has run.
        #[derive(Debug, Clone, Default)]
        pub struct Outputs {
            $(pub $field: Option<$shape>,)*
        }

        impl Outputs {
            pub fn get(&self, tool: Tool) -> Option<Value> {
                match tool {
                    $(Tool::$tool => self.$field.as_ref().map(|output| tidied(json!(output))),)*
                }
            }

            /// The error starts with the path of the wrong value.
            pub(crate) fn set(&mut self, tool: Tool, output: Value) -> Result<(), String> {
                if longest_list(&output) > MAX_ITEMS {
                    return Err(format!("a list has more than {MAX_ITEMS} items"));
                }
                let read = match tool {
                    $(Tool::$tool => serde_path_to_error::deserialize(output).map(|read| self.$field = Some(read)),)*
                };
                read.map_err(|error| error.to_string())
            }
        }

        impl Tool {
            /// For a model, which must give every field.
            pub(crate) fn strict_schema(self) -> Value {
                match self {
                    $(Self::$tool => strict_schema::<$shape>(),)*
                }
            }

            /// For an editor.
            pub(crate) fn schema(self) -> Value {
                let generator = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).into_generator();
                match self {
                    $(Self::$tool => generator.into_root_schema_for::<$shape>().to_value(),)*
                }
            }
        }
    };
}

outputs! {
    Gameplay gameplay: Gameplay,
    Economy economy: Economy,
    SystemDesign systems: SystemDesign,
    Proposal proposal: Proposal,
    SceneDesign scenes: SceneDesign,
    UiArchitecture ui: UiArchitecture,
    Story story: Story,
    Character cast: Cast,
    AssetManifest manifest: AssetManifest,
    Copywriting copy: Copywriting,
    Layout layout: Layout,
    Timeline timeline: Timeline,
}

/// As a person would write it: with no nulls, and with 480 for 480.0.
fn tidied(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(tidied).collect(),
        Value::Object(fields) => {
            let given = fields.into_iter().filter(|(_, field)| !field.is_null());
            given.map(|(key, field)| (key, tidied(field))).collect()
        }
        Value::Number(number) => {
            let whole = number.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
            whole.map_or(Value::Number(number), |whole| json!(whole as i64))
        }
        other => other,
    }
}

fn longest_list(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(longest_list).fold(items.len(), usize::max),
        Value::Object(fields) => fields.values().map(longest_list).max().unwrap_or(0),
        _ => 0,
    }
}
