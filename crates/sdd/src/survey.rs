//! Which keys of a spec are enforced, which are only advice, and which look like slips.

use heck::ToSnakeCase;
use serde_saphyr::Spanned;

use crate::keys::{Key, SECTIONS, Shape};
use crate::reader::items;
use crate::tree::{Node, Yaml, problem_at};
use crate::{Convention, FilePattern, Problem, Spec};

/// Each key is its section and its own name, as the file spells them.
#[derive(Debug, Default)]
pub struct Survey {
    pub enforced: Vec<(String, String)>,
    pub advice: Vec<(String, String)>,
    /// Advice that was probably meant as a rule.
    pub doubts: Vec<Problem>,
}

impl Spec {
    pub fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        self.document.iter().for_each(|document| survey.section("", document, SECTIONS));
        if self.is_empty() {
            let message = "the spec is empty, so it enforces nothing. `frontagent init --force` writes one";
            survey.doubts.push(Problem { line: 1, column: 1, message: message.to_owned() });
        }
        survey
    }

    /// Whether it was read from a file that has no key at all.
    pub fn is_empty(&self) -> bool {
        self.document.as_ref().is_some_and(|document| document.entries().is_empty())
    }
}

impl Survey {
    fn section(&mut self, path: &str, section: &Yaml, keys: &[Key]) {
        for (name, body) in section.entries() {
            match keys.iter().find(|key| key.name == name.value.to_snake_case()) {
                Some(key) => self.known(path, name, body, &key.shape),
                None => {
                    self.doubts.extend(slip(&name.value, keys).map(|message| problem_at(name, message)));
                    self.list(false, path, &name.value);
                }
            }
        }
    }

    fn known(&mut self, path: &str, name: &Spanned<String>, body: &Node, shape: &Shape) {
        let inner = if path.is_empty() { name.value.clone() } else { format!("{path}.{}", name.value) };
        match (shape, &body.value) {
            (_, Yaml::Empty) => {}
            (Shape::Section(keys) | Shape::Convention(keys), Yaml::Map(_)) => {
                self.section(&inner, &body.value, keys)
            }
            (Shape::Named(keys), named) => {
                for (name, body) in named.entries() {
                    match &body.value {
                        Yaml::Map(_) => self.section(&format!("{inner}.{}", name.value), &body.value, keys),
                        _ => self.list(false, &inner, &name.value),
                    }
                }
            }
            (Shape::Entries(keys), _) => {
                for entry in items(body) {
                    match &entry.value {
                        Yaml::Map(_) => self.section(&inner, &entry.value, keys),
                        _ => self.list(true, path, &name.value),
                    }
                }
            }
            (Shape::Convention(_) | Shape::FilePattern, value) => {
                let text = value.text().unwrap_or_default();
                let understood = match shape {
                    Shape::FilePattern => FilePattern::parse(text).is_some(),
                    _ => Convention::parse(text).is_some(),
                };
                if !understood {
                    let forms = "PascalCase, camelCase, kebab-case, snake_case or SCREAMING_SNAKE_CASE";
                    let message =
                        format!("`{}` is only advice, as its value is no case such as {forms}", name.value);
                    self.doubts.push(problem_at(body, message));
                }
                self.list(understood, path, &name.value);
            }
            _ if inner.to_snake_case() == "spec_version" => {}
            (shape, _) => self.list(!matches!(shape, Shape::Advice), path, &name.value),
        }
    }

    fn list(&mut self, enforced: bool, path: &str, name: &str) {
        let (list, key) =
            (if enforced { &mut self.enforced } else { &mut self.advice }, (path.into(), name.into()));
        if !list.contains(&key) {
            list.push(key);
        }
    }
}

/// A misspelt key, or a key in the wrong section.
fn slip(name: &str, keys: &[Key]) -> Option<String> {
    let wanted = name.to_snake_case();
    let is_rule = |key: &&Key| !matches!(key.shape, Shape::Advice);
    let holds_it = |section: &&Key| match section.shape {
        Shape::Section(keys) => {
            keys.iter().filter(is_rule).any(|key| key.name == wanted && wanted.contains('_'))
        }
        _ => false,
    };
    let hint = match nearest(&wanted, keys.iter().map(|key| key.name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("it is a rule under `{}`", SECTIONS.iter().find(holds_it)?.name),
    };
    Some(format!("`{name}` is only advice here; {hint}"))
}

/// One that is a typo away, or has one more word.
pub(crate) fn nearest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let words = |name: &str| name.split(['_', '-']).map(str::to_owned).collect::<Vec<_>>();
    let score = |name: &'a str| {
        let likeness = strsim::normalized_damerau_levenshtein(wanted, name);
        let (given, full) = (words(wanted), words(name));
        let lacks_a_word =
            given.len() == 2 && full.len() == 3 && given.iter().all(|word| full.contains(word));
        (likeness >= 0.78 || lacks_a_word).then_some((likeness, name))
    };
    known.into_iter().filter_map(score).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
