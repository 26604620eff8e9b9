//! Which variants exist, such as `hover`, `md` and `group-data-[open]`.

use super::class::split_modifier;
use super::{Tailwind, is_among};

const STATES: &str = "first last only odd even first-of-type last-of-type only-of-type visited target open default checked \
    indeterminate placeholder-shown autofill optional required valid invalid in-range out-of-range read-only empty \
    focus-within hover focus focus-visible active enabled disabled";
const OTHERS: &str = "* first-letter first-line marker selection file placeholder backdrop before after motion-safe \
    motion-reduce contrast-more contrast-less portrait landscape ltr rtl dark forced-colors print";
const ADDED_IN_4: &str = "** details-content user-valid user-invalid inert starting inverted-colors noscript pointer-none \
    pointer-coarse pointer-fine any-pointer-none any-pointer-coarse any-pointer-fine";

fn is_arbitrary(value: &str) -> bool {
    value.starts_with(['[', '(']) && value.ends_with([']', ')'])
}

impl Tailwind {
    pub(super) fn has_variant(&self, variant: &str) -> bool {
        let (name, _) = split_modifier(variant);
        if is_arbitrary(name) || is_among(STATES, name) || is_among(OTHERS, name) || self.is_breakpoint(name)
        {
            return true;
        }
        if self.own_variants.iter().any(|own| own == name) {
            return true;
        }
        let is_built_in = if self.is_version_4() { self.has_in_4(name) } else { self.has_in_3(name) };
        is_built_in || self.plugins().iter().any(|plugin| plugin.may_add_variant(name))
    }

    fn has_in_3(&self, name: &str) -> bool {
        let Some((root, value)) = name.split_once('-') else { return false };
        match root {
            "group" | "peer" => is_arbitrary(value) || is_among(STATES, value) || self.has_in_3(value),
            "aria" | "data" | "supports" => is_arbitrary(value) || self.theme.may_have(&format!("--{name}")),
            "has" | "min" => is_arbitrary(value),
            "max" => is_arbitrary(value) || self.is_breakpoint(value),
            _ => false,
        }
    }

    fn has_in_4(&self, name: &str) -> bool {
        if let Some(query) = name.strip_prefix('@') {
            let size = query.strip_prefix("max-").or(query.strip_prefix("min-")).unwrap_or(query);
            return is_arbitrary(size) || self.theme.may_have(&format!("--container-{size}"));
        }
        if is_among(ADDED_IN_4, name) {
            return true;
        }
        let Some((root, value)) = name.split_once('-') else { return false };
        match root {
            "group" | "peer" | "in" | "has" | "not" => self.has_variant(value),
            "aria" | "data" | "supports" => !value.is_empty(),
            "min" | "max" => is_arbitrary(value) || self.is_breakpoint(value),
            "nth" => {
                let position = value.trim_start_matches("last-").trim_start_matches("of-type-");
                is_arbitrary(position) || position.parse::<u32>().is_ok()
            }
            _ => false,
        }
    }

    pub(super) fn breakpoint_key(&self) -> &'static str {
        if self.is_version_4() { "--breakpoint" } else { "--screens" }
    }

    fn is_breakpoint(&self, name: &str) -> bool {
        self.theme.may_have(&format!("{}-{name}", self.breakpoint_key()))
    }

    pub(super) fn named_variants(&self) -> impl Iterator<Item = &str> {
        let breakpoints = self.theme.under(self.breakpoint_key()).map(|(name, _)| name);
        let own = self.own_variants.iter().map(String::as_str);
        STATES.split(' ').chain(OTHERS.split(' ')).chain(breakpoints).chain(own)
    }
}
