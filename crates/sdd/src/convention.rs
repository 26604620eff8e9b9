//! How names are spelt: `PascalCase`, `camelCase with 'use' prefix`, `use*.ts`.

use std::fmt;

use globset::{Glob, GlobMatcher};
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Case {
    Pascal,
    Camel,
    Kebab,
    Snake,
    Screaming,
}

impl Case {
    fn named(word: &str) -> Option<Self> {
        Some(match word.to_lowercase().replace(['-', '_'], "").trim_end_matches("case") {
            "pascal" | "uppercamel" => Self::Pascal,
            "camel" | "lowercamel" => Self::Camel,
            "kebab" | "dash" => Self::Kebab,
            "snake" => Self::Snake,
            "screamingsnake" | "uppersnake" | "upper" | "constant" => Self::Screaming,
            _ => return None,
        })
    }

    /// Scripts with no letter case fit every case.
    fn fits(self, name: &str) -> bool {
        let only = |separator| name.chars().all(|c| c.is_alphanumeric() || Some(c) == separator);
        match self {
            Self::Pascal => only(None) && !name.starts_with(char::is_lowercase),
            Self::Camel => only(None) && !name.starts_with(char::is_uppercase),
            Self::Kebab => only(Some('-')) && !name.contains(char::is_uppercase),
            Self::Snake => only(Some('_')) && !name.contains(char::is_uppercase),
            Self::Screaming => only(Some('_')) && !name.contains(char::is_lowercase),
        }
    }

    fn spell(self, name: &str) -> String {
        match self {
            Self::Pascal => name.to_upper_camel_case(),
            Self::Camel => name.to_lower_camel_case(),
            Self::Kebab => name.to_kebab_case(),
            Self::Snake => name.to_snake_case(),
            Self::Screaming => name.to_shouty_snake_case(),
        }
    }
}

/// One or more cases, with an optional prefix and suffix.
#[derive(Debug, Clone)]
pub struct Convention {
    text: String,
    cases: Vec<Case>,
    prefix: String,
    suffix: String,
}

impl Convention {
    /// `None` for words that say more, or other, than a program can check.
    pub fn parse(text: &str) -> Option<Self> {
        let spaced = text.replace(" case", "case").replace(" Case", "Case");
        let mut words: Vec<_> =
            spaced.split(|c: char| c.is_whitespace() || "'\"`‘’“”(),|".contains(c)).collect();
        words.retain(|word| !["", "with", "a", "an", "the", "and", "or"].contains(word));
        let mut affix = |kind: &str| {
            let at = words.iter().position(|word| word.eq_ignore_ascii_case(kind))?;
            words.remove(at);
            let before = at.checked_sub(1).filter(|before| Case::named(words[*before]).is_none());
            Some(words.remove(before.or((at < words.len()).then_some(at))?).to_owned())
        };
        let (prefix, suffix) = (affix("prefix").unwrap_or_default(), affix("suffix").unwrap_or_default());
        let cases: Vec<_> = words.into_iter().map(Case::named).collect::<Option<_>>()?;
        (!cases.is_empty()).then(|| Self { text: text.trim().to_owned(), cases, prefix, suffix })
    }

    pub fn fits(&self, name: &str) -> bool {
        let name = name.trim_start_matches(['_', '$']);
        // `user` doesn't have the prefix `use`, nor `Item` the prefix `I`.
        let ends_word = |rest: &str| {
            !self.prefix.ends_with(char::is_alphanumeric)
                || !rest.is_empty() && !rest.starts_with(char::is_lowercase)
        };
        name.strip_prefix(&self.prefix).is_some_and(ends_word)
            && name.ends_with(&self.suffix)
            && self.cases.iter().any(|case| case.fits(name))
    }

    /// `name`, changed to fit.
    pub fn respell(&self, name: &str) -> String {
        let (words, prefix) = (name.to_snake_case(), self.prefix.to_snake_case());
        let words = words.strip_prefix(&format!("{prefix}_")).unwrap_or(&words);
        let words = words.strip_suffix(&format!("_{}", self.suffix.to_snake_case())).unwrap_or(words);
        self.cases[0].spell(&format!("{}_{words}_{}", self.prefix, self.suffix))
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// What the files of a directory are called.
#[derive(Debug, Clone)]
pub enum FilePattern {
    /// Of the name up to its first dot.
    Case(Convention),
    Glob(GlobMatcher),
}

impl FilePattern {
    pub fn parse(text: &str) -> Option<Self> {
        if text.contains('*') {
            return Glob::new(text.trim()).ok().map(|glob| Self::Glob(glob.compile_matcher()));
        }
        // `PascalCase.tsx` names a case too.
        Convention::parse(text.split('.').next()?).map(Self::Case)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WRITTEN: [&str; 8] = [
        "PascalCase",
        "camel case",
        "kebab-case",
        "SCREAMING_SNAKE_CASE",
        "camelCase with 'use' prefix",
        "PascalCase with prefix \"I\"",
        "PascalCase with a Props suffix",
        "camelCase or UPPER_CASE",
    ];

    #[test]
    fn a_prefix_is_a_whole_word() {
        let (hooks, interfaces) =
            (Convention::parse(WRITTEN[4]).unwrap(), Convention::parse(WRITTEN[5]).unwrap());
        assert!(hooks.fits("useCart") && !hooks.fits("userCart") && !hooks.fits("UseCart"));
        assert!(interfaces.fits("IItem") && !interfaces.fits("Item"));
    }

    #[test]
    fn other_words_are_no_convention() {
        for text in ["", "prefix", "short and clear", "PascalCase except in tests"] {
            assert!(Convention::parse(text).is_none(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_respelt_name_fits(written in prop::sample::select(&WRITTEN[..]), name in "[a-zA-Z]{2}[a-zA-Z0-9_-]{0,12}") {
            let convention = Convention::parse(written).unwrap();
            prop_assert!(convention.fits(&convention.respell(&name)), "{}", convention.respell(&name));
        }
    }
}
