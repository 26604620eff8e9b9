//! Telling a utility that failed from a name of the author's own.

use super::class::split_modifier;
use super::{Class, Tailwind, is_among};

/// Authors start their own names with these words, as in `table-row-2` and `content-wrapper`.
const NOUNS: &str = "appearance backface block box break caption clear col contain container content field-sizing filter \
    float grid inline list mask object origin resize row scheme scroll scrollbar select self snap tab table touch wrap zoom \
    align isolation absolute fixed relative static sticky hidden visible collapse contents underline truncate italic";
/// With a word after them these are no utilities either, as in `top-bar` and `my-account`, but with a size or a shade they are.
const SHORT_WORDS: &str = "m my ms me p ps pe top right bottom left start end order size from via to accent caret \
    placeholder columns inset indent perspective";
/// With one of these in it, a name is the author's own for a part of the page, as `text-wrapper` is.
const PARTS: &str = "area container dot editor element field group icon inner item items label list on outer panel section toggle \
    trigger wrapper";
/// No author ends a name with one of these.
const MEASURES: &str = "auto fit full none px screen";
pub(super) const SIZES: &str = "xxs xs sm md lg xl xxl base";

impl Tailwind {
    pub(crate) fn looks_like_utility(&self, class: &Class) -> bool {
        let (utility, _) = split_modifier(class.utility);
        if ["group", "peer"].contains(&utility)
            || utility.contains("__")
            || utility.contains(char::is_uppercase) && !utility.contains('[')
        {
            return false;
        }
        if !class.variants.is_empty() {
            return self.knows_variants_of(class);
        }
        if class.has_closing_mark
            || self.renamed(utility).is_some()
            || utility != class.utility && self.has_utility(utility, false)
        {
            return true;
        }
        let (words, last) = utility.rsplit_once('-').unwrap_or_default();
        let has_number = last.starts_with(|first: char| first.is_ascii_digit());
        let is_slip = |one: &str, other: &str| one.len() > 3 && strsim::osa_distance(one, other) == 1;
        if has_number && words.contains('-') && self.table.root_names().any(|other| is_slip(words, other)) {
            return true;
        }
        let Some((name, root, value)) = self.table.readings(utility).next() else { return false };
        // A double hyphen marks a modifier of the author's own, as in `text-field--wide`.
        if utility.contains("--") && !value.starts_with(['[', '(']) {
            return false;
        }
        if value.is_empty() {
            // The value is missing or the rest is wrong, unless it is one plain word such as `content`.
            return name.contains('-') && !is_among(NOUNS, name) || class.is_negative;
        }
        let is_typo = root.keywords().any(|word| is_slip(value, word) && !value.starts_with(word))
            || root.theme_keys().any(|key| self.theme.under(key).any(|(known, _)| is_slip(value, known)));
        let is_shade = has_number && last.len() > 2 && words != name;
        let is_measure = is_among(MEASURES, value)
            || is_among(SIZES, value)
            || value.ends_with("xl")
            || value.ends_with("xs");
        if is_typo
            || is_shade
            || is_measure
            || value.starts_with(['[', '('])
            || self.has_utility(utility, false)
        {
            return true;
        }
        if value.split('-').any(|word| is_among(PARTS, word)) {
            return false;
        }
        if is_among(NOUNS, name) {
            return value.starts_with("span-");
        }
        let is_of_tailwind = || {
            let is_it = |token: &str| token.strip_suffix(value).is_some_and(|key| key.ends_with('-'));
            name.len() <= 2 && self.table.has_keyword(value) || self.theme.names().any(is_it)
        };
        has_number
            || !is_among(SHORT_WORDS, name)
            || !["my", "to", "from", "order"].contains(&name) && is_of_tailwind()
    }

    /// Whether a class that starts with `start` and goes on with a computed piece is meant as a utility.
    pub(crate) fn starts_utility(&self, start: &str) -> bool {
        let Some(class) = self.parse(start) else { return false };
        let is_cut = class.utility.ends_with('-')
            || class.utility.matches('[').count() > class.utility.matches(']').count();
        let Some((name, root, value)) =
            self.table.readings(class.utility).find(|(_, _, value)| *value != class.utility)
        else {
            return false;
        };
        let is_own_word = is_among(NOUNS, name)
            || ["order", "size", "start", "end", "to", "from", "top", "left"].contains(&name);
        let continues_a_key = || {
            root.theme_keys().any(|key| self.theme.under(key).any(|(known, _)| known.starts_with(value)))
                || root.keywords().any(|word| word.starts_with(value))
        };
        is_cut
            && (value.starts_with('[')
                || value.is_empty() && !is_own_word
                || !value.is_empty() && continues_a_key())
    }
}
