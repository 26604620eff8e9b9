//! The keys of a Tailwind theme, each named as version 4 names its variable: `--color-red-500`.

use std::collections::BTreeMap;

use heck::ToKebabCase;

#[derive(Clone)]
pub(crate) struct Token {
    /// It is empty if it is computed.
    pub(crate) value: String,
    pub(crate) is_default: bool,
}

#[derive(Default)]
pub(crate) struct Theme {
    tokens: BTreeMap<String, Token>,
    /// A key that starts with one of these may exist, as that part of the config is computed.
    open: Vec<String>,
}

impl Theme {
    pub(super) fn insert(&mut self, name: String, token: Token) {
        self.tokens.insert(name, token);
    }

    pub(super) fn leave_open(&mut self, name: &str) {
        self.open.push(format!("{name}-"));
    }

    /// Drops Tailwind's own keys that start with `start`, as `--color-*: initial` does.
    pub(super) fn drop_defaults(&mut self, start: &str) {
        // These only start as `--font-`, `--inset-` and `--text-` do.
        let is_apart = |name: &str| {
            ["--font-weight-", "--inset-shadow-", "--text-shadow-"]
                .iter()
                .any(|own| name.starts_with(own) && start != *own)
        };
        self.tokens.retain(|name, token| {
            !token.is_default || !name.starts_with(start) || start != "--" && is_apart(name)
        });
    }

    /// Versions 4.0 and 4.1 know a config's key `mutedForeground` as `muted-foreground` too.
    pub(super) fn add_hyphenated_names(&mut self) {
        let hyphenated =
            |(name, token): (&String, &Token)| (format!("--{}", name.to_kebab_case()), token.clone());
        let with_capitals = self.tokens.iter().filter(|(name, _)| name.contains(char::is_uppercase));
        let more: Vec<_> = with_capitals.map(hyphenated).collect();
        self.tokens.extend(more);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.tokens.extend(other.tokens);
        self.open.extend(other.open);
    }

    pub(crate) fn may_have(&self, name: &str) -> bool {
        let is_open = |start: &String| name.starts_with(start) && !name.contains('/');
        self.tokens.contains_key(name) || self.open.iter().any(is_open)
    }

    pub(super) fn is_open(&self, namespace: &str) -> bool {
        self.open.iter().any(|start| start.strip_suffix('-') == Some(namespace))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Token> {
        self.tokens.get(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.tokens.keys().map(String::as_str)
    }

    /// Returns the tokens of a namespace such as `--color`, each with its name inside it.
    pub(crate) fn under(&self, namespace: &str) -> impl Iterator<Item = (&str, &Token)> {
        let start = format!("{namespace}-");
        let following = self.tokens.range(start.clone()..);
        let inside = following.map_while(move |(name, token)| Some((name.strip_prefix(&start)?, token)));
        // A double hyphen marks a token's companion, such as the line height of a size of text.
        inside.filter(|(name, _)| !name.contains("--"))
    }
}
