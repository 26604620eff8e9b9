//! A page's differences as sentences, such as "the heading of each Card is lighter".

use std::collections::HashSet;

use frontagent_mcp_kit::survey::ElementBox;
use frontagent_text::{count, shorten};

use super::differences::{Difference, What};
use crate::limits::MAX_TOLD_CHANGES;

const LONGEST_QUOTE: usize = 60;

/// Those that caused the rest. What has only moved is told where nothing else has changed.
pub(super) fn causes(differences: &[Difference]) -> Vec<&Difference> {
    let (layout, others): (Vec<_>, Vec<_>) =
        differences.iter().partition(|difference| difference.is_of_layout());
    if others.is_empty() { layout } else { others }
}

pub(super) fn sentences(differences: &[Difference]) -> Vec<String> {
    let mut groups: Vec<(String, Vec<&ElementBox>)> = Vec::new();
    let mut told = causes(differences);
    // What grows or shrinks moves all that comes after it.
    if told.iter().any(|difference| difference.what == What::Resized) {
        told.retain(|difference| difference.what != What::Moved);
    }
    for difference in told {
        let predicate = predicate(difference);
        // Reworded text is named by what it said.
        let element = difference.before.as_ref().unwrap_or(difference.element());
        let is_alike = |other: &ElementBox| {
            other.kind == element.kind && (other.component == element.component || difference.is_of_layout())
        };
        let stands_alone = !element.text.is_empty()
            && matches!(difference.what, What::Added | What::Removed | What::Reworded);
        match groups
            .iter_mut()
            .find(|(told, group)| !stands_alone && *told == predicate && is_alike(group[0]))
        {
            Some((_, group)) => group.push(element),
            None => groups.push((predicate, vec![element])),
        }
    }
    // A reader knows an element by its words, so those that have some come first.
    groups.sort_by_key(|(_, group)| group[0].text.is_empty());
    let mut sentences: Vec<_> =
        groups.iter().map(|(predicate, group)| format!("{} {predicate}", subject(group))).collect();
    let mut told = HashSet::new();
    sentences.retain(|sentence| told.insert(sentence.clone()));
    if sentences.len() > MAX_TOLD_CHANGES {
        let more = sentences.split_off(MAX_TOLD_CHANGES - 1).len();
        sentences.push(format!("and {}", count(more, "other difference")));
    }
    sentences
}

fn subject(group: &[&ElementBox]) -> String {
    let ElementBox { kind, text, component, .. } = group[0];
    let is_of_one_component =
        !component.is_empty() && group.iter().all(|element| element.component == *component);
    if group.len() > 1 {
        // Neither "the button of each Button" nor "the text of each Orders" reads well.
        if is_of_one_component && !component.eq_ignore_ascii_case(kind) && !component.ends_with('s') {
            return format!("the {kind} of each {component}");
        }
        let ending = if kind.ends_with(['x', 's', 'h']) { "es" } else { "s" };
        let example = if text.is_empty() { String::new() } else { format!(", such as {},", quote(text)) };
        return format!("each of {} {kind}{ending}{example}", group.len());
    }
    let named = if text.is_empty() {
        format!("a{} {kind}", if kind.starts_with(['a', 'i', 'o']) { "n" } else { "" })
    } else {
        format!("the {kind} {}", quote(text))
    };
    if component.is_empty() { named } else { format!("{named} in {component}") }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(text, LONGEST_QUOTE))
}

fn predicate(difference: &Difference) -> String {
    let (Some(before), Some(after)) = (&difference.before, &difference.after) else {
        return if difference.what == What::Added { "is new" } else { "is gone" }.to_owned();
    };
    let change = |index: usize| after.area[index] - before.area[index];
    let by = |amount: i32, more: &str, less: &str| {
        format!("{} px {}", amount.abs(), if amount > 0 { more } else { less })
    };
    match &difference.what {
        What::Reworded => format!("now reads {}", quote(&after.text)),
        What::Restyled(property) => restyled(property, before.style.get(property), after.style.get(property)),
        What::Resized if change(2) != 0 => format!("is {}", by(change(2), "wider", "narrower")),
        What::Resized => format!("is {}", by(change(3), "taller", "shorter")),
        What::Moved if change(1) != 0 => format!("is {}", by(change(1), "lower", "higher")),
        What::Moved => format!("is {}", by(change(0), "further right", "further left")),
        _ => "looks different".to_owned(),
    }
}

fn restyled(property: &str, before: Option<&String>, after: Option<&String>) -> String {
    let noun = match property {
        "color" => "colour",
        "background-color" => "background",
        "box-shadow" => "shadow",
        "border-radius" => "corner radius",
        "font-family" => "font",
        other => other,
    };
    let (Some(before), Some(after)) = (before, after) else {
        return format!("has {} its {noun}", if after.is_some() { "gained" } else { "lost" });
    };
    let number = |value: &str| value.trim_end_matches("px").parse::<f64>().unwrap_or_default();
    let has_grown = number(after) > number(before);
    match property {
        "font-weight" => if has_grown { "is bolder" } else { "is lighter" }.to_owned(),
        "font-size" => format!("is {}, {before} to {after}", if has_grown { "larger" } else { "smaller" }),
        "box-shadow" | "font-family" => format!("has another {noun}"),
        _ => format!("has another {noun}, {before} to {after}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::differences::between;
    use crate::pages::differences::tests::page;

    #[test]
    fn like_changes_share_a_sentence_and_what_they_only_moved_has_none() {
        let cards = |name, weight: &str, lines: &[&str]| {
            let mut page = page(name, lines);
            for element in page.boxes.iter_mut().filter(|element| element.text.starts_with("Card")) {
                element.kind = "heading".to_owned();
                element.component = "Card".to_owned();
                element.style.insert("font-weight".to_owned(), weight.to_owned());
            }
            page
        };
        let round = [
            cards("a", "600", &["Card A", "Card B", "End", "Old"]),
            cards("b", "400", &["Hello", "Card A", "Card B", "End", "New"]),
        ];
        assert_eq!(
            sentences(&between(&[round], &Default::default())),
            [
                r#"the text "Hello" is new"#,
                "the heading of each Card is lighter",
                r#"the text "Old" now reads "New""#
            ]
        );
    }
}
