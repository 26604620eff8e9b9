//! The utilities that one version of Tailwind has, read from `utilities.txt`.

use rustc_hash::FxHashMap;

/// The major and the minor number.
pub(super) type Version = (u32, u32);

/// A later one may have utilities that the table lacks.
pub(super) const NEWEST_KNOWN: Version = (4, 3);

/// What may follow one root, such as `bg` or `grid-cols`, in the words of the table.
#[derive(Default)]
pub(super) struct Root(Vec<&'static str>);

impl Root {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    pub(super) fn theme_keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().copied().filter(|word| word.starts_with("--"))
    }

    pub(super) fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().copied().filter(|word| word.starts_with(char::is_alphanumeric))
    }

    /// Whether it takes more than a fixed list of words.
    pub(super) fn is_functional(&self) -> bool {
        self.0.iter().any(|word| word.starts_with(['-', '<']))
    }

    pub(super) fn takes_number(&self, value: &str) -> bool {
        let is_number = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && text.parse::<f64>().is_ok_and(|number| number.to_string() == text)
        };
        let is_integer = |text: &str| is_number(text) && !text.contains('.');
        if let Some((above, below)) = value.split_once('/') {
            return self.has("<fraction>")
                && (is_integer(above) && is_integer(below) || self.has("--aspect") && is_number(above));
        }
        if let Some(percent) = value.strip_suffix('%') {
            return self.has("<percent>") && is_number(percent);
        }
        if self.has("<quarter>") {
            return is_number(value) && value.parse::<f64>().is_ok_and(|number| number % 0.25 == 0.0);
        }
        self.has("<integer>") && is_integer(value)
    }
}

pub(super) struct Table(FxHashMap<&'static str, Root>);

impl Table {
    pub(super) fn of(version: Version) -> Self {
        let mut roots = FxHashMap::<_, Root>::default();
        let mut applies = false;
        for line in include_str!("utilities.txt").lines().filter(|line| !line.starts_with('#')) {
            if let Some((first, range)) = line.strip_prefix('[').and_then(|heading| heading.split_once(' ')) {
                let first = parse_version(first).unwrap_or_default();
                applies = if range == "only]" { version.0 == first.0 } else { version >= first };
            } else if applies && let Some((names, values)) = line.split_once(": ") {
                for name in names.split(' ') {
                    roots.entry(name).or_default().0.extend(values.split(' '));
                }
            }
        }
        Self(roots)
    }

    /// Whether any utility takes this word.
    pub(super) fn has_keyword(&self, word: &str) -> bool {
        self.0.values().any(|root| root.has(word))
    }

    pub(super) fn root_names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }

    /// Returns each way to read `utility` as a root and a value, the longest root first. The value may be empty.
    pub(super) fn readings<'u>(&self, utility: &'u str) -> impl Iterator<Item = (&'u str, &Root, &'u str)> {
        let plain = utility.find(['[', '(', '/']).unwrap_or(utility.len());
        let hyphens = utility[..plain].rmatch_indices('-').map(|(at, _)| at);
        [plain].into_iter().chain(hyphens).filter_map(move |end| {
            let root = self.0.get(&utility[..end])?;
            let rest = &utility[end..];
            Some((&utility[..end], root, rest.strip_prefix('-').unwrap_or(rest)))
        })
    }
}

pub(super) fn parse_version(text: &str) -> Option<Version> {
    let mut numbers = text.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
