//! The page of limits, from each crate's `limits.rs`.

use std::fs;

use anyhow::Context;

use crate::repository;

pub(crate) fn page() -> anyhow::Result<String> {
    let mut page =
        "# Limits\n\nEach limit is a named constant. `cargo xtask docs` writes this page from them.\n"
            .to_owned();
    let mut crates = fs::read_dir(repository().join("crates"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<anyhow::Result<Vec<_>>>()?;
    crates.sort();
    crates.push(repository().join("apps/studio"));
    for source in crates.iter().filter_map(|folder| fs::read_to_string(folder.join("src/limits.rs")).ok()) {
        let mut meaning = Vec::new();
        for line in source.lines() {
            if let Some(title) = line.strip_prefix("//! ") {
                page.push_str(&format!(
                    "\n## {}\n\n| Name | Value | What it limits |\n| --- | --- | --- |\n",
                    title.trim_end_matches('.')
                ));
            } else if let Some(text) = line.strip_prefix("/// ") {
                meaning.push(text);
            } else if let Some((_, constant)) = line.split_once("const ") {
                let (name, value) = constant
                    .split_once(':')
                    .zip(constant.split_once("= "))
                    .context("a limit must fit on one line")?;
                page.push_str(&format!(
                    "| `{}` | {} | {} |\n",
                    name.0,
                    readable(value.1),
                    std::mem::take(&mut meaning).join(" ")
                ));
            }
        }
    }
    Ok(page)
}

fn readable(expression: &str) -> String {
    let value = expression.trim_end_matches([';', ')']).trim_end_matches(".0");
    let timed =
        |prefix: &str, unit: &str| value.strip_prefix(prefix).map(|number| format!("{number} {unit}"));
    let time = timed("Duration::from_secs(", "s").or(timed("Duration::from_millis(", "ms"));
    let size = || match value.matches("1024").count() {
        power @ 1..=3 => {
            let count = value.split(" * ").find(|factor| *factor != "1024").unwrap_or("1");
            format!("{count} {}", ["KiB", "MiB", "GiB"][power - 1])
        }
        _ => value.to_owned(),
    };
    time.unwrap_or_else(size).replace('_', ",")
}

#[test]
fn a_limit_of_any_size_is_shown_with_its_unit() {
    for (expression, shown) in [
        ("20_000;", "20,000"),
        ("15 * 1024;", "15 KiB"),
        ("1024 * 1024;", "1 MiB"),
        ("2048 * 1024 * 1024;", "2048 MiB"),
        ("8 * 1024 * 1024 * 1024;", "8 GiB"),
        ("Duration::from_millis(250);", "250 ms"),
    ] {
        assert_eq!(readable(expression), shown);
    }
}
