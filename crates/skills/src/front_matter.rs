//! The YAML between the `---` lines of a `SKILL.md`.

use serde::Deserialize;
use serde_json::json;

use crate::Triggers;

/// Other agents add keys of their own, which are passed over.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct FrontMatter {
    #[serde(alias = "Name")]
    pub(crate) name: Option<String>,
    #[serde(alias = "Description")]
    pub(crate) description: Option<String>,
    #[serde(alias = "Triggers")]
    pub(crate) triggers: Option<Triggers>,
    pub(crate) disable_model_invocation: bool,
}

const OURS: [&str; 4] = ["name", "description", "triggers", "disable-model-invocation"];

/// The front matter's lines, and all that follows it.
fn split(text: &str) -> Result<(Vec<&str>, String), String> {
    let mut lines = text.trim_start_matches('\u{feff}').trim_start().lines();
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
    // The first line keeps the numbers in an error those of the file.
    let read =
        |lines: &[String]| serde_saphyr::from_str::<Option<FrontMatter>>(&format!("\n{}", lines.join("\n")));
    let strict: Vec<_> = lines.iter().map(|line| (*line).to_owned()).collect();
    // Other agents take `description: Use when: …` and `argument-hint: [a] [b]`, so skills are written so.
    let ours =
        keyed(&lines).into_iter().map(|(key, line)| if OURS.contains(&key.as_str()) { line } else { "" });
    let ours: Vec<_> = ours.map(str::to_owned).collect();
    let as_block = |line: &String| match line.strip_prefix("description: ") {
        Some(value) => format!("description: |-\n {}", value.trim()),
        None => line.clone(),
    };
    let lenient = || read(&ours).or_else(|_| read(&ours.iter().map(as_block).collect::<Vec<_>>()));
    let matter = read(&strict).or_else(|error| lenient().map_err(|_| error.without_snippet().to_string()))?;
    Ok((matter.unwrap_or_default(), body))
}

/// The same file with other triggers and instructions. Every other key stays as it was written.
pub(crate) fn rewritten(text: &str, triggers: &Triggers, body: &str) -> Result<String, String> {
    let kept: Vec<_> = keyed(&split(text)?.0)
        .into_iter()
        .filter(|(key, _)| key != "triggers")
        .map(|(_, line)| line)
        .collect();
    let Triggers { explicit, keywords, negative } = triggers;
    Ok(format!(
        "---\n{}\ntriggers:\n  explicit: {}\n  keywords: {}\n  negative: {}\n---\n\n{}\n",
        kept.join("\n"),
        json!(explicit),
        json!(keywords),
        json!(negative),
        body.trim()
    ))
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
            prop_assert_eq!((matter.description.as_deref(), matter.triggers, read_body), (Some("Use when: b"), Some(triggers), body));
        }
    }
}
