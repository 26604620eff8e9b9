//! A spec as a model reads it.

use crate::Spec;
use crate::tree::Yaml;

impl Spec {
    /// Each top-level section on one line, in the file's order and words, without its comments.
    pub fn sections(&self) -> Vec<(String, String)> {
        let Some(Yaml::Map(sections)) = &self.document else { return Vec::new() };
        let filled = sections.iter().filter(|(_, body)| !matches!(body.value, Yaml::Empty));
        filled.map(|(name, body)| (name.value.clone(), inline(&body.value))).collect()
    }
}

fn inline(yaml: &Yaml) -> String {
    match yaml {
        Yaml::Empty => String::new(),
        Yaml::Text(text) => text.trim().to_owned(),
        Yaml::List(items) => {
            format!("[{}]", items.iter().map(|item| inline(&item.value)).collect::<Vec<_>>().join(", "))
        }
        Yaml::Map(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{}: {}", key.value, inline(&value.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}
