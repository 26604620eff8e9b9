//! Which utilities exist, such as `flex`, `-mt-2` and `bg-brand/50`.

use super::class::split_modifier;
use super::plugin::Plugin;
use super::table::Root;
use super::{Tailwind, is_of_colours};

impl Tailwind {
    pub(super) fn has_utility(&self, utility: &str, is_negative: bool) -> bool {
        let is_arbitrary_property = utility.starts_with('[');
        let is_built_in = self
            .table
            .readings(utility)
            .any(|(_, root, value)| (!is_negative || root.has("<negative>")) && self.takes(root, value));
        if is_arbitrary_property || is_built_in {
            return true;
        }
        let (name, _) = split_modifier(utility);
        let is_own = |own: &String| {
            let own = own.trim_start_matches('-');
            own == utility
                || own
                    .strip_suffix('*')
                    .is_some_and(|start| name.starts_with(start) || start == format!("{name}-"))
        };
        // A plugin doesn't mend the minus or the modifier of one that is built in.
        let has_wrong_mark =
            || self.table.readings(name).any(|(_, root, value)| self.takes_plain(root, value));
        self.own_utilities.iter().any(is_own)
            || self.plugins().iter().any(|plugin| self.may_come_from(plugin, name)) && !has_wrong_mark()
    }

    fn may_come_from(&self, plugin: &Plugin, utility: &str) -> bool {
        let Some((_, root, value)) = self.table.readings(utility).next() else {
            return plugin.may_add_utility(utility, false);
        };
        // One of its own roots may start as a built-in one does, as `text-stroke` does.
        if plugin.may_add_utility(utility, !value.contains('-')) {
            return true;
        }
        // A plugin that names `gray` uses that palette, and one that names `primary` may add it with its shades.
        let family = value.split('-').next().unwrap_or_default();
        let is_known_family =
            |key| self.theme.under(key).any(|(known, _)| known.split('-').next() == Some(family));
        let is_new_family = family.len() > 2
            && value.starts_with(char::is_alphabetic)
            && !self.table.has_keyword(value)
            && !root.theme_keys().any(is_known_family);
        root.theme_keys().any(|key| {
            if is_of_colours(key) {
                is_new_family && plugin.may_add_colour(family)
            } else {
                plugin.may_add_to_theme(key, value)
            }
        })
    }

    fn takes(&self, root: &Root, value: &str) -> bool {
        if self.takes_plain(root, value) {
            return true;
        }
        let (value, Some(modifier)) = split_modifier(value) else { return false };
        root.has("<modifier>") && self.takes_plain(root, value) && self.takes_modifier(root, value, modifier)
    }

    fn takes_plain(&self, root: &Root, value: &str) -> bool {
        if value.is_empty() {
            return root.has(".") || root.theme_keys().any(|key| self.theme.get(key).is_some());
        }
        if value.starts_with('[') || value.starts_with('(') && self.is_version_4() {
            return root.is_functional() && value.ends_with([']', ')']);
        }
        let may_be_own_fraction = is_fraction(value) && root.theme_keys().any(|key| self.theme.is_open(key));
        if root.keywords().any(|keyword| keyword == value) || root.takes_number(value) || may_be_own_fraction
        {
            return true;
        }
        root.theme_keys().any(|key| {
            // `--font-weight-bold` is not the font `weight-bold`.
            let is_of_another_key = key == "--font" && value.starts_with("weight-");
            !is_of_another_key
                && (self.theme.may_have(&format!("{key}-{value}"))
                    || value.contains('.')
                        && self.theme.may_have(&format!("{key}-{}", value.replace('.', "_"))))
        })
    }

    /// A colour takes an opacity, as does a shadow in version 4, and a size of text takes a line height.
    fn takes_modifier(&self, root: &Root, value: &str, modifier: &str) -> bool {
        let is_arbitrary = |text: &str| text.starts_with(['[', '(']);
        if is_arbitrary(value) || !root.theme_keys().any(is_of_colours) {
            return true;
        }
        let is_key = |key: &str| self.theme.may_have(&format!("{key}-{modifier}"));
        let is_number = modifier.parse::<f64>().is_ok_and(|number| number % 0.25 == 0.0);
        if self.is_version_4() {
            let has_value = |key: &str| {
                value.is_empty() && key.ends_with("shadow") || self.theme.may_have(&format!("{key}-{value}"))
            };
            let takes_any = |key: &str| is_of_colours(key) || key.ends_with("shadow") || key == "--text";
            let is_right = is_arbitrary(modifier)
                || is_number
                || modifier == "none"
                || is_key("--leading")
                || is_key("--opacity");
            return is_right
                && (["current", "inherit", "transparent"].contains(&value)
                    || root.theme_keys().any(|key| takes_any(key) && has_value(key)));
        }
        root.theme_keys().any(|key| {
            let name = format!("{key}-{value}");
            // Version 3 can't give an opacity to a colour that is a variable alone.
            let is_variable = self
                .theme
                .get(&name)
                .is_some_and(|token| token.value.starts_with("var(") && !token.value.contains("<alpha"));
            let is_right = match key {
                "--fontSize" => is_arbitrary(modifier) || is_key("--lineHeight"),
                _ => is_of_colours(key) && !is_variable && (is_arbitrary(modifier) || is_key("--opacity")),
            };
            is_right && self.theme.may_have(&name)
        })
    }
}

fn is_fraction(value: &str) -> bool {
    let numbers = value.split_once('/').map(|(above, below)| (above.parse::<u32>(), below.parse::<u32>()));
    matches!(numbers, Some((Ok(above), Ok(below))) if above < below && below <= 24)
}
