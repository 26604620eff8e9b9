//! YAML as a tree that remembers where each key and value stood.

use std::fmt;

use heck::ToSnakeCase;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use crate::Problem;

pub(crate) type Node = Spanned<Yaml>;

#[derive(Debug, Clone)]
pub(crate) enum Yaml {
    Empty,
    /// Every scalar, as text: each key knows what it expects.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl Yaml {
    /// The values under `key`, which may be written in any letter case and with any separator.
    pub(crate) fn under<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Node> {
        self.entries()
            .iter()
            .filter(move |(name, _)| name.value.to_snake_case() == key)
            .map(|(_, value)| value)
    }

    pub(crate) fn entries(&self) -> &[(Spanned<String>, Node)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text.trim()) } else { None }
    }
}

pub(crate) fn problem_at<T>(place: &Spanned<T>, message: String) -> Problem {
    Problem { line: place.referenced.line() as usize, column: place.referenced.column() as usize, message }
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor)
    }
}

struct YamlVisitor;

macro_rules! as_text {
    ($($method:ident: $scalar:ty),*) => {$(
        fn $method<E>(self, value: $scalar) -> Result<Yaml, E> {
            Ok(Yaml::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for YamlVisitor {
    type Value = Yaml;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Yaml, E> {
        Ok(Yaml::Empty)
    }

    fn visit_none<E>(self) -> Result<Yaml, E> {
        Ok(Yaml::Empty)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Yaml, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Yaml::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Yaml, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Yaml::Map)
    }
}
