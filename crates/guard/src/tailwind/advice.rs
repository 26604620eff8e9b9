//! Saying what a class that makes no CSS was probably meant to be.

use super::class::split_modifier;
use super::likeness::SIZES;
use super::table::{Root, Table};
use super::{Class, Tailwind, is_among, is_of_colours};
use crate::rules::{nearest, quoted};

/// Utilities of version 4, each with the one of version 3 that makes the same CSS.
const RENAMED_IN_4: [(&str, &str); 10] = [
    ("shadow-xs", "shadow-sm"),
    ("drop-shadow-xs", "drop-shadow-sm"),
    ("blur-xs", "blur-sm"),
    ("backdrop-blur-xs", "backdrop-blur-sm"),
    ("rounded-xs", "rounded-sm"),
    ("outline-hidden", "outline-none"),
    ("outline-solid", "outline"),
    ("ring-3", "ring"),
    ("wrap-break-word", "break-words"),
    ("bg-linear-to", "bg-gradient-to"),
];

pub(crate) enum Advice {
    /// It is the other major version's name for this class.
    Rename(String),
    /// It belongs to the other major version, and this says what takes its place.
    OtherVersion(String),
    Guess(Option<String>),
}

impl Tailwind {
    pub(crate) fn advice_on_utility(&self, class: &Class) -> Advice {
        let (utility, modifier) = split_modifier(class.utility);
        if class.has_closing_mark
            && !self.is_version_4()
            && self.has_utility(class.utility, class.is_negative)
        {
            return Advice::Rename(class.with_opening_mark());
        }
        if let Some(old) = self.renamed(class.utility) {
            return Advice::Rename(class.with_utility(&old));
        }
        if self.is_version_4()
            && let Some((root, percent)) = utility.split_once("-opacity-")
            && ["bg", "text", "border", "divide", "ring", "placeholder"].contains(&root)
        {
            return Advice::OtherVersion(format!(
                "put `/{percent}` after the colour, as in `{root}-black/{percent}`"
            ));
        }
        let Some((name, root, value)) = self.table.readings(utility).next() else {
            return Advice::Guess(None);
        };
        if modifier.is_some() && self.has_utility(utility, class.is_negative) {
            let help = match modifier.and_then(|modifier| modifier.parse::<f64>().ok()) {
                Some(percent) if root.has("<modifier>") => {
                    format!("write `{}`", class.with_utility(&format!("{utility}/[{}]", percent / 100.0)))
                }
                _ => format!("did you mean `{}`?", class.with_utility(utility)),
            };
            return Advice::Guess(Some(help));
        }
        if !self.is_version_4()
            && takes_steps_in_4(utility)
            && let Ok(steps) = value.parse::<f64>()
        {
            let exact = class.with_utility(&format!("{name}-[{}rem]", steps / 4.0));
            return Advice::Guess(Some(format!("only version 4 takes any number; write `{exact}`")));
        }
        Advice::Guess(self.nearest_values(class, name, root, value))
    }

    /// Returns version 3's spelling of a utility of version 4, if this is version 3.
    pub(super) fn renamed(&self, utility: &str) -> Option<String> {
        if self.is_version_4() {
            return None;
        }
        if let Some((root, variable)) = utility.split_once("-(--")
            && let Some(variable) = variable.strip_suffix(')')
        {
            return Some(format!("{root}-[var(--{variable})]"));
        }
        let (new, old) = RENAMED_IN_4
            .iter()
            .find(|(new, _)| utility == *new || new.ends_with("-to") && utility.starts_with(new))?;
        Some(utility.replacen(new, old, 1)).filter(|old| self.has_utility(old, false))
    }

    fn nearest_values(&self, class: &Class, name: &str, root: &Root, value: &str) -> Option<String> {
        // `text-md` wants a size, and `text-primary` a colour.
        let is_size = is_among(SIZES, value) || value.starts_with(|first: char| first.is_ascii_digit());
        let mut keys: Vec<_> = root.theme_keys().collect();
        keys.sort_by_key(|key| is_of_colours(key) == (is_size || name.contains("shadow")));
        keys.retain(|key| !is_size || !is_of_colours(key));
        let tokens: Vec<_> = keys.iter().flat_map(|key| self.theme.under(key)).collect();
        let mut values: Vec<&str> = root.keywords().collect();
        values.extend(tokens.iter().map(|(value, _)| *value));
        let classes = |values: &[&str]| {
            let classes: Vec<_> =
                values.iter().map(|value| class.with_utility(&format!("{name}-{value}"))).collect();
            quoted(classes.iter().map(String::as_str))
        };
        let mut meant = Vec::from_iter(nearest_number(value, values.iter().copied()));
        if meant.is_empty() {
            meant = nearest(value, values.iter().copied());
        }
        if let Some(first) = meant.first() {
            return Some(format!("did you mean {}?", classes(&[first])));
        }
        let own: Vec<_> =
            tokens.iter().filter(|(_, token)| !token.is_default).map(|(value, _)| *value).collect();
        let mut offered = if own.is_empty() || is_size {
            Vec::from_iter(tokens.iter().map(|(value, _)| *value))
        } else {
            own
        };
        if offered.is_empty() {
            offered = values;
        }
        let shade = value.rsplit('-').next().filter(|last| last.parse::<u32>().is_ok()).unwrap_or("500");
        offered.sort_by_key(|other| {
            (other.ends_with(|last: char| last.is_ascii_digit()) && !other.ends_with(shade), other.len())
        });
        if offered.is_empty() {
            return None;
        }
        let place = match keys.first() {
            Some(key) if self.is_version_4() => format!("add `{key}-{value}` to `@theme`, or "),
            Some(_) => "add it to the theme, or ".to_owned(),
            None => String::new(),
        };
        Some(format!("{place}use one of {}", classes(&offered)))
    }

    pub(crate) fn advice_on_variant(&self, variant: &str) -> String {
        let (lead, name) = match variant.split_once('-') {
            Some((lead @ ("group" | "peer"), name)) => (format!("{lead}-"), name),
            _ => (String::new(), variant),
        };
        if let Some(meant) = nearest(name, self.named_variants()).first() {
            return format!("did you mean `{lead}{meant}:`?");
        }
        if !self.is_version_4()
            && let Some(attribute) = name.strip_prefix("data-")
        {
            return format!("version 3 needs `{lead}data-[{attribute}]:`");
        }
        format!(
            "the breakpoints are {}",
            quoted(self.theme.under(self.breakpoint_key()).map(|(name, _)| name))
        )
    }

    /// Returns each token that could stand in the place of the class's arbitrary value: the class with it, and its value.
    /// `pixels` is the arbitrary value, if it is a length.
    pub(crate) fn tokens_for(&self, class: &Class, pixels: Option<f64>) -> Vec<(String, String)> {
        let mut tokens = Vec::new();
        let Some((name, root, value)) = self.table.readings(class.utility).next() else { return tokens };
        let modifier = split_modifier(value).1.map(|modifier| format!("/{modifier}")).unwrap_or_default();
        let with = |value: &str| class.with_utility(&format!("{name}-{value}{modifier}"));
        let mut known: Vec<_> = root.theme_keys().flat_map(|key| self.theme.under(key)).collect();
        known.sort_by_key(|(_, token)| token.is_default);
        tokens.extend(known.into_iter().map(|(value, token)| (with(value), token.value.clone())));
        if root.has("--spacing")
            && self.theme.get("--spacing").is_some_and(|step| step.value == "0.25rem")
            && let Some(pixels) = pixels
        {
            let half_steps = (pixels / 2.0).round();
            tokens.push((with(&(half_steps / 2.0).to_string()), format!("{}px", half_steps * 2.0)));
        }
        tokens
    }
}

fn takes_steps_in_4(utility: &str) -> bool {
    Table::of((4, 0))
        .readings(utility)
        .any(|(_, root, value)| root.has("--spacing") && root.takes_number(value))
}

/// Returns the value that differs from `wanted` only in the number at its end, and least so.
fn nearest_number<'v>(wanted: &str, values: impl Iterator<Item = &'v str>) -> Option<&'v str> {
    let split = |value: &'_ str| -> Option<(usize, f64)> {
        let start = value.rfind('-').map_or(0, |hyphen| hyphen + 1);
        Some((start, value[start..].parse().ok()?))
    };
    let (start, number) = split(wanted)?;
    let mut best: Option<(f64, &str)> = None;
    for value in values {
        let Some((own_start, own)) = split(value) else { continue };
        let distance = (own - number).abs();
        if value[..own_start] == wanted[..start] && best.is_none_or(|(least, _)| distance < least) {
            best = Some((distance, value));
        }
    }
    best.map(|(_, value)| value)
}
