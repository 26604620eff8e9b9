//! The usual slips of a small model that pass every check. It writes no acceptance steps, so nothing else would see them.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

/// `description` is the plan's, for this file, and `base` is the file as it was.
pub(super) fn slip_in(task: &str, description: &str, base: Option<&str>, text: &str) -> Option<String> {
    if let Some(slip) = missing_words(task, description, text) {
        return Some(slip);
    }
    missing_condition(task, description, base?, text).or_else(|| appended_twin(base?, text))
}

/// It may copy the sample that it is shown, words and all.
fn missing_words(task: &str, description: &str, content: &str) -> Option<String> {
    static DICTATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)\b(?:says?|saying|reads?|label+ed)\s+["“']([^"”]+)["”']"#).expect("valid")
    });
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut dictated = DICTATED.captures_iter(description).filter_map(|found| Some(found.get(1)?.as_str()));
    let missing =
        dictated.find(|words| task.contains(words) && !letters(content).contains(&letters(words)))?;
    Some(format!("the file must say \"{missing}\", and doesn't"))
}

/// Asked to show something only at times, it shows it always.
fn missing_condition(task: &str, description: &str, base: &str, text: &str) -> Option<String> {
    static ASKED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(show|display|render|add)\b.*\b(only|unless)\b").expect("valid"));
    static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(if|v-show|filter|hidden|case)\b|&&|\|\||\?|[=!]==?\s").expect("valid")
    });
    let old_lines: HashSet<_> = base.lines().map(str::trim).collect();
    let new_lines: Vec<_> = text.lines().filter(|line| !old_lines.contains(line.trim())).collect();
    let adds_markup = new_lines.iter().any(|line| line.trim_start().starts_with('<'));
    let is_missing = adds_markup && !new_lines.iter().any(|line| CONDITION.is_match(line));
    if is_missing && ASKED.is_match(task) && ASKED.is_match(description) {
        let how = if base.contains("<template") { "with v-if" } else { "with a condition" };
        return Some(format!("the new markup shows always; show it only where the task says, {how}"));
    }
    None
}

/// It puts code that belongs inside a function after the file's end, with a second variable of the same name.
fn appended_twin(base: &str, text: &str) -> Option<String> {
    static DECLARED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(?:const|let) (\w+) =").expect("valid"));
    let added = text.strip_prefix(base.trim_end())?;
    if added.contains("export ") {
        return None;
    }
    let is_declared_inside =
        |name: &&str| ["const", "let"].iter().any(|word| base.contains(&format!("  {word} {name} =")));
    let twin = DECLARED
        .captures_iter(added)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .find(is_declared_inside)?;
    Some(format!(
        "the code at the end makes a second `{twin}`, which nothing uses; put the new code inside the function that has `{twin}`"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_that_is_asked_for_only_at_times_needs_a_condition() {
        let task = "Show a Sale badge on discounted products only";
        let card = |badge: &str| format!("export const Card = ({{ product }}) => (\n<li>\n{badge}\n</li>)");
        let slip = |task: &str, badge: &str| slip_in(task, task, Some(&card("")), &card(badge));
        assert!(slip(task, "<b>Sale</b>").is_some());
        assert_eq!(slip(task, "{product.discount && (\n<b>Sale</b>\n)}"), None);
        assert_eq!(slip(task, "<b hidden={!product.discount}>Sale</b>"), None);
        assert_eq!(slip("Show a Sale badge", "<b>Sale</b>"), None);
    }

    #[test]
    fn code_after_the_end_may_not_stand_in_for_a_functions_own_variable() {
        let base = "export function start() {\n  const store = open()\n}\n";
        let slip = |added: &str| slip_in("", "", Some(base), &format!("{base}{added}"));
        assert!(slip("const store = open()\nstore.add(1)\n").is_some());
        assert_eq!(slip("const limit = 1\n"), None);
        assert_eq!(slip("const store = open()\nexport { store }\n"), None);
    }
}
