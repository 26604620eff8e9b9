//! The YAML between the `---` lines of a `SKILL.md`.

use frontagent_text::without_bom;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Triggers;
use crate::triggers::LISTS;

pub(crate) struct FrontMatter {
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) triggers: Triggers,
    pub(crate) disable_model_invocation: bool,
    /// What was surely meant as a trigger, and is none.
    pub(crate) warnings: Vec<String>,
}

/// Other agents add keys of their own, which are passed over.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Yaml {
    name: Option<String>,
    description: Option<String>,
    triggers: Value,
    disable_model_invocation: Value,
}

const OURS: [&str; 4] = ["name", "description", "triggers", "disable-model-invocation"];

/// The front matter's lines, and all that follows it.
fn split(text: &str) -> Result<(Vec<&str>, String), String> {
    let mut lines = without_bom(text).trim_start().lines();
    if lines.next().is_none_or(|line| line.trim_end() != "---") {
        return Err("it must start with a `---` line, then its name and description".to_owned());
    }
    let lines: Vec<_> = lines.collect();
    let end = lines
        .iter()
        .position(|line| line.trim_end() == "---")
        .ok_or("its front matter has no closing `---` line")?;
    Ok((lines[..end].to_vec(), lines[end + 1..].join("\n").trim().to_owned()))
}

/// Each line with the top-level key that it belongs to.
fn keyed<'a>(lines: &[&'a str]) -> Vec<(String, &'a str)> {
    let mut key = String::new();
    let with_key = |line: &&'a str| {
        if let Some((own, _)) = line.split_once(':').filter(|_| !line.starts_with([' ', '\t', '-', '#'])) {
            key = own.trim().trim_matches(['"', '\'']).to_lowercase();
        }
        (key.clone(), *line)
    };
    lines.iter().map(with_key).collect()
}

/// The front matter and the instructions.
pub(crate) fn parse(text: &str) -> Result<(FrontMatter, String), String> {
    let (lines, body) = split(text)?;
    let lines = keyed(&lines);
    let Yaml { name, description, triggers, disable_model_invocation } = yaml(&lines)?;
    let disable_model_invocation = match disable_model_invocation.to_string().to_lowercase().trim_matches('"')
    {
        "true" | "yes" | "on" => true,
        "false" | "no" | "off" | "null" => false,
        _ => return Err("`disable-model-invocation` must be true or false".to_owned()),
    };
    // With no `triggers`, a `keywords` is another agent's.
    let has = |wanted: &str| lines.iter().any(|(key, _)| key == wanted);
    let strays = LISTS.into_iter().filter(|list| has("triggers") && has(list));
    let mut warnings: Vec<_> =
        strays.map(|list| format!("`{list}` is ignored. Indent it under `triggers`")).collect();
    let triggers = Triggers::read(&triggers, &mut warnings);
    warnings.dedup();
    Ok((FrontMatter { name, description, triggers, disable_model_invocation, warnings }, body))
}

fn yaml(lines: &[(String, &str)]) -> Result<Yaml, String> {
    // The first line keeps the numbers in an error those of the file.
    let read = |lines: &[String]| serde_saphyr::from_str::<Option<Yaml>>(&format!("\n{}", lines.join("\n")));
    let in_lower_case = |(key, line): &(String, &str)| match line.split_once(':') {
        Some((own, value)) if own.eq_ignore_ascii_case(key) => format!("{key}:{value}"),
        _ => (*line).to_owned(),
    };
    let strict: Vec<_> = lines.iter().map(in_lower_case).collect();
    // Other agents take `description: Use when: …` and `argument-hint: [a] [b]`, so skills are written so.
    let ours = lines
        .iter()
        .map(|line| if OURS.contains(&line.0.as_str()) { in_lower_case(line) } else { String::new() });
    let ours: Vec<_> = ours.collect();
    let as_block = |line: &String| match line.strip_prefix("description: ") {
        Some(value) => format!("description: |-\n {}", value.trim()),
        None => line.clone(),
    };
    let lenient = || read(&ours).or_else(|_| read(&ours.iter().map(as_block).collect::<Vec<_>>()));
    let yaml = read(&strict).or_else(|error| lenient().map_err(|_| error.without_snippet().to_string()))?;
    Ok(yaml.unwrap_or_default())
}

/// The same file with other triggers and instructions. Every other key, and the line ends, stay as they were.
pub(crate) fn rewritten(text: &str, triggers: &Triggers, body: &str) -> Result<String, String> {
    let kept: Vec<_> = keyed(&split(text)?.0)
        .into_iter()
        .filter(|(key, _)| key != "triggers")
        .map(|(_, line)| line)
        .collect();
    let Triggers { explicit, keywords, negative } = triggers;
    let new = format!(
        "---\n{}\ntriggers:\n  explicit: {}\n  keywords: {}\n  negative: {}\n---\n\n{}\n",
        kept.join("\n"),
        json!(explicit),
        json!(keywords),
        json!(negative),
        body.trim().replace("\r\n", "\n")
    );
    let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    Ok(if is_crlf { new.replace('\n', "\r\n") } else { new })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_rewrite_changes_the_triggers_and_the_body_alone(
            keywords in prop::collection::vec("[a-z中][a-z中:#\"'\\\\, \\[-]{0,8}[a-z]", 0..4),
            body in "x(---|\n|y|é|triggers:){0,8}z",
        ) {
            let old = "\u{feff}---\r\nname: a\r\ntriggers:\r\n- old\r\ndescription: Use when: b\r\nhint: [a] [b]\r\n---\r\nOld";
            let triggers = Triggers { keywords, ..Triggers::default() };
            let new = rewritten(old, &triggers, &body).unwrap();
            let (matter, read_body) = parse(&new).unwrap();
            prop_assert!(new.contains("hint: [a] [b]"));
            prop_assert!(!new.replace("\r\n", "").contains('\n'));
            prop_assert_eq!((matter.description.as_deref(), matter.triggers, read_body), (Some("Use when: b"), triggers, body));
        }
    }
}
