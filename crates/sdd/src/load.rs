//! From a file to a [`Spec`].

use std::path::{Path, PathBuf};

use crate::limits::MAX_SPEC_BYTES;
use crate::tree::{Node, Yaml, problem_at};
use crate::{ApprovalRule, PathGlob, Problem, Spec, SpecError};

/// The project's `sdd.yaml` or `sdd.yml`, in any letter case.
pub fn find_spec(project: &Path) -> Option<PathBuf> {
    let files = std::fs::read_dir(project).ok()?.flatten();
    let is_spec = |name: &str| name.eq_ignore_ascii_case("sdd.yaml") || name.eq_ignore_ascii_case("sdd.yml");
    files.filter(|file| file.file_name().to_str().is_some_and(is_spec)).map(|file| file.path()).min()
}

impl Spec {
    pub fn load(path: &Path) -> Result<Self, SpecError> {
        let unreadable = |reason: String| SpecError::Unreadable { path: path.to_owned(), reason };
        if path.metadata().is_ok_and(|file| file.len() > MAX_SPEC_BYTES) {
            return Err(unreadable(format!("it is over the limit of {MAX_SPEC_BYTES} bytes")));
        }
        let text = std::fs::read_to_string(path).map_err(|error| unreadable(error.to_string()))?;
        Self::parse(&text).map_err(|problems| SpecError::Invalid { path: path.to_owned(), problems })
    }

    pub fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        let document: Node = serde_saphyr::from_str(text).map_err(|error| {
            let (line, column) =
                error.location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
            vec![Problem { line, column, message: error.without_snippet().to_string() }]
        })?;
        let mut reader = Reader::default();
        let mut spec = Spec::default();
        for root in reader.maps([&document], "the spec") {
            for stack in reader.maps(root.under("tech_stack"), "tech_stack") {
                spec.forbidden_packages
                    .extend(reader.texts(stack, "forbidden_packages").into_iter().map(|(text, _)| text));
            }
            for rules in reader.maps(root.under("modification_rules"), "modification_rules") {
                spec.protected.extend(reader.globs(rules, "protected_files"));
                spec.protected.extend(reader.globs(rules, "protected_directories"));
                for entry in rules.under("require_approval").flat_map(items) {
                    spec.require_approval.extend(reader.approval_rule(entry));
                }
            }
        }
        spec.document = Some(document.value);
        if reader.problems.is_empty() { Ok(spec) } else { Err(reader.problems) }
    }
}

/// A list's entries that aren't empty. One value stands for a list of one.
fn items(node: &Node) -> impl Iterator<Item = &Node> {
    let all = if let Yaml::List(items) = &node.value { &items[..] } else { std::slice::from_ref(node) };
    all.iter().filter(|item| !matches!(item.value, Yaml::Empty))
}

#[derive(Default)]
struct Reader {
    problems: Vec<Problem>,
}

impl Reader {
    fn maps<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>, what: &str) -> Vec<&'a Yaml> {
        let mut maps = Vec::new();
        for node in nodes {
            match &node.value {
                Yaml::Map(_) => maps.push(&node.value),
                Yaml::Empty => {}
                _ => self.problems.push(problem_at(node, format!("{what} must hold `key: value` lines"))),
            }
        }
        maps
    }

    fn texts<'a>(&mut self, map: &'a Yaml, key: &'a str) -> Vec<(String, &'a Node)> {
        let mut texts = Vec::new();
        for item in map.under(key).flat_map(items) {
            match &item.value {
                Yaml::Text(text) if text.contains([',', ';']) && !text.contains('{') => {
                    self.problems.push(problem_at(
                        item,
                        format!("write {key} as a list: [{}]", text.replace(';', ",")),
                    ));
                }
                Yaml::Text(text) if text.trim().is_empty() => {}
                Yaml::Text(text) => texts.push((text.trim().to_owned(), item)),
                _ => self.problems.push(problem_at(item, format!("each entry of {key} must be text"))),
            }
        }
        texts
    }

    fn globs(&mut self, map: &Yaml, key: &str) -> Vec<PathGlob> {
        self.texts(map, key).into_iter().filter_map(|(text, node)| self.glob(&text, node)).collect()
    }

    fn glob(&mut self, text: &str, node: &Node) -> Option<PathGlob> {
        PathGlob::new(text).map_err(|message| self.problems.push(problem_at(node, message))).ok()
    }

    fn approval_rule(&mut self, entry: &Node) -> Vec<ApprovalRule> {
        let patterns = match &entry.value {
            Yaml::Text(text) => Vec::from_iter(self.glob(text, entry)),
            map if map.under("pattern").next().is_some() => self.globs(map, "pattern"),
            _ => {
                self.problems
                    .push(problem_at(entry, "each entry of require_approval needs a `pattern`".to_owned()));
                Vec::new()
            }
        };
        let reason = entry.value.under("reason").find_map(|node| match &node.value {
            Yaml::Text(reason) => Some(reason.clone()),
            _ => None,
        });
        patterns.into_iter().map(|pattern| ApprovalRule { pattern, reason: reason.clone() }).collect()
    }
}
