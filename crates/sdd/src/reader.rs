//! Typed values out of the YAML tree. A value of the wrong kind is a problem at its line, never a guess.

use crate::tree::{Node, Yaml, problem_at};
use crate::{Convention, PathGlob, Problem};

#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) problems: Vec<Problem>,
}

/// A list's entries that aren't empty. One value stands for a list of one.
pub(crate) fn items(node: &Node) -> impl Iterator<Item = &Node> {
    let all = if let Yaml::List(items) = &node.value { &items[..] } else { std::slice::from_ref(node) };
    all.iter().filter(|item| !matches!(item.value, Yaml::Empty))
}

/// Words that name no convention are advice.
pub(crate) fn convention(map: &Yaml, key: &str) -> Option<Convention> {
    map.under(key).find_map(|node| Convention::parse(node.value.text()?))
}

impl Reader {
    pub(crate) fn problem<T>(&mut self, place: &serde_saphyr::Spanned<T>, message: String) {
        self.problems.push(problem_at(place, message));
    }

    pub(crate) fn maps<'a>(
        &mut self,
        nodes: impl IntoIterator<Item = &'a Node>,
        what: &str,
    ) -> Vec<&'a Yaml> {
        let mut maps = Vec::new();
        for node in nodes {
            match &node.value {
                Yaml::Map(_) => maps.push(&node.value),
                Yaml::Empty => {}
                _ => self.problem(node, format!("{what} must hold `key: value` lines")),
            }
        }
        maps
    }

    pub(crate) fn sections<'a>(&mut self, map: &'a Yaml, key: &'a str) -> Vec<&'a Yaml> {
        self.maps(map.under(key), key)
    }

    fn placed_texts<'a>(
        &mut self,
        nodes: impl Iterator<Item = &'a Node>,
        key: &str,
    ) -> Vec<(&'a str, &'a Node)> {
        let mut texts = Vec::new();
        for node in nodes {
            for item in items(node) {
                // A pattern of code may hold a comma, so there only a bare value is suspect.
                let may_be_list = key != "forbidden_patterns" || std::ptr::eq(item, node);
                match item.value.text() {
                    Some(text) if may_be_list && text.contains([',', ';']) && !text.contains('{') => {
                        self.problem(item, format!("write {key} as a list: [{}]", text.replace(';', ",")));
                    }
                    Some("") => {}
                    Some(text) => texts.push((text, item)),
                    None => self.problem(item, format!("each entry of {key} must be text")),
                }
            }
        }
        texts
    }

    pub(crate) fn texts(&mut self, map: &Yaml, key: &str) -> Vec<String> {
        self.placed_texts(map.under(key), key).into_iter().map(|(text, _)| text.to_owned()).collect()
    }

    /// A list, or a map of lists whose names only group them.
    pub(crate) fn grouped_texts(&mut self, map: &Yaml, key: &str) -> Vec<String> {
        let groups = map.under(key).flat_map(|node| match &node.value {
            Yaml::Map(groups) => groups.iter().map(|(_, group)| group).collect(),
            _ => vec![node],
        });
        self.placed_texts(groups, key).into_iter().map(|(text, _)| text.to_owned()).collect()
    }

    pub(crate) fn globs(&mut self, map: &Yaml, key: &str) -> Vec<PathGlob> {
        let texts = self.placed_texts(map.under(key), key);
        texts.into_iter().filter_map(|(text, node)| self.glob(text, node)).collect()
    }

    pub(crate) fn glob<T>(&mut self, text: &str, place: &serde_saphyr::Spanned<T>) -> Option<PathGlob> {
        PathGlob::new(text).map_err(|message| self.problem(place, message)).ok()
    }

    fn scalar<T>(
        &mut self,
        map: &Yaml,
        key: &str,
        kind: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let node = map.under(key).filter(|node| !matches!(node.value, Yaml::Empty)).last()?;
        let value = node.value.text().and_then(read);
        if value.is_none() {
            self.problem(node, format!("{key} must be {kind}"));
        }
        value
    }

    pub(crate) fn count(&mut self, map: &Yaml, key: &str) -> Option<usize> {
        self.scalar(map, key, "a whole number", |text| text.parse().ok())
    }

    pub(crate) fn flag(&mut self, map: &Yaml, key: &str) -> bool {
        let read = |text: &str| match text.to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        };
        self.scalar(map, key, "true or false", read).unwrap_or_default()
    }
}
