//! A spec as a model reads it.

use heck::ToSnakeCase;

use crate::Spec;
use crate::keys::SECTIONS;
use crate::tree::Yaml;

impl Spec {
    /// Each section that `fits` on one line, in the file's words and without its comments. Empty if there are none.
    pub fn for_prompt(&self, mut fits: impl FnMut(&str) -> bool) -> String {
        let mut sections: Vec<_> = self.document.iter().flat_map(Yaml::entries).collect();
        sections.retain(|(name, body)| {
            !matches!(body.value, Yaml::Empty)
                && !["spec_version", "enforcement"].contains(&&*name.value.to_snake_case())
        });
        // Where only some fit, the rules must be among them.
        sections
            .sort_by_key(|(name, _)| !SECTIONS.iter().any(|known| known.name == name.value.to_snake_case()));
        let lines = sections.iter().map(|(name, body)| format!("\n{}: {}", name.value, inline(&body.value)));
        let lines: String = lines.filter(|line| fits(line)).collect();
        if lines.is_empty() { lines } else { format!("The team's rules:{lines}") }
    }
}

fn inline(yaml: &Yaml) -> String {
    match yaml {
        Yaml::Empty => String::new(),
        // Alone, the word reads as "all of them".
        Yaml::Text(text) if text == "any" => "`any`".to_owned(),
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
