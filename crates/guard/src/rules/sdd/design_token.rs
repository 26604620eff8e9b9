//! `sdd/design-token`: a raw colour or an arbitrary value, where the spec wants a token.

use std::sync::LazyLock;

use oxc::span::Span;
use regex::Regex;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::paths::is_test;
use crate::rules::Subject;

const PIXELS_A_REM: f64 = 16.0;

static COLOUR: LazyLock<Regex> = LazyLock::new(|| {
    // The first branch steps over an address, whose fragment looks like a colour.
    Regex::new(r"(?i-u)url\([a-z0-9#:/.,;%+='\x22 _-]*\)|#[0-9a-f]{3,8}\b|(?:rgba?|hsla?|oklch|oklab|lch|lab|hwb)\([0-9a-z.,%/ _-]+\)").expect("valid")
});

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let design = &subject.guard.spec.design;
    if !design.forbid_raw_colors && !design.forbid_arbitrary_values || is_test(subject.file) {
        return Vec::new();
    }
    let module = subject.module;
    let mut findings = Vec::new();
    for span in &module.references.classes {
        findings.extend(check_class(subject, *span));
    }
    if design.forbid_raw_colors {
        for span in module.stylesheet.values.iter().chain(&module.references.style_values) {
            for colour in
                COLOUR.find_iter(span.source_text(&module.source)).filter(|found| is_colour(found.as_str()))
            {
                let place = Span::sized(span.start + colour.start() as u32, colour.len() as u32);
                findings.push(raw_colour(subject, place));
            }
        }
    }
    findings
}

fn is_colour(text: &str) -> bool {
    parse_colour(text).is_some() && !text.starts_with("url")
}

fn raw_colour(subject: &Subject, span: Span) -> Finding {
    let colour = span.source_text(&subject.module.source);
    let mut tokens = Vec::new();
    if subject.has_time_to_help() {
        for (name, value) in &subject.guard.definitions().tokens {
            tokens.push((
                if name.starts_with("--") { format!("var({name})") } else { name.clone() },
                value.clone(),
            ));
        }
    }
    let finding =
        Finding::error(Rule::DesignToken, span, format!("sdd.yaml forbids the raw colour `{colour}`"));
    finding.help(advice(colour, &tokens))
}

fn check_class(subject: &Subject, span: Span) -> Option<Finding> {
    let design = &subject.guard.spec.design;
    let text = span.source_text(&subject.module.source);
    // Brackets before the last colon belong to a variant.
    let utility = text.rsplit("]:").next()?;
    let (_, value) = utility.trim_end_matches('!').split_once("-[")?;
    let value = value.rsplit_once(']')?.0.replace('_', " ");
    let has_colour = COLOUR.find_iter(&value).any(|found| is_colour(found.as_str()));
    let is_variable = (value.starts_with("--") || value.contains("var(")) && !has_colour;
    let what = if design.forbid_raw_colors && has_colour {
        "the raw colour"
    } else if design.forbid_arbitrary_values && !is_variable {
        "the arbitrary value"
    } else {
        return None;
    };
    let mut tokens = Vec::new();
    if subject.has_time_to_help()
        && let Some(tailwind) = subject.guard.tailwind(&subject.scope)
        && let Some(class) = tailwind.parse(text)
    {
        tokens = tailwind.tokens_for(&class, pixels(&value));
        for (_, value) in &mut tokens {
            *value = resolved(subject, value);
        }
    }
    let finding = Finding::error(Rule::DesignToken, span, format!("sdd.yaml forbids {what} in `{text}`"));
    Some(finding.help(advice(&value, &tokens)))
}

/// A theme's value is often another variable, as in `hsl(var(--primary))`.
fn resolved(subject: &Subject, value: &str) -> String {
    let Some((name, _)) = value.split_once("var(").and_then(|(_, rest)| rest.split_once(')')) else {
        return value.to_owned();
    };
    let found = subject.guard.definitions().tokens.iter().find(|(own, _)| own == name);
    value.replacen(&format!("var({name})"), found.map_or("", |(_, value)| value), 1)
}

/// Each token comes as the text that uses it, and its value. Of two that are as near, the first wins.
fn advice(value: &str, tokens: &[(String, String)]) -> String {
    let mut best: Option<(f64, &(String, String))> = None;
    for token in tokens {
        if let Some(distance) = distance(value, &token.1)
            && best.is_none_or(|(least, _)| distance < least)
        {
            best = Some((distance, token));
        }
    }
    match best {
        Some((_, (usage, own))) => format!("the nearest token is `{usage}`, which is {own}"),
        None => "define a token for it, and use that".to_owned(),
    }
}

fn distance(one: &str, other: &str) -> Option<f64> {
    if let Some(one) = parse_colour(one) {
        let squares = one.into_iter().zip(parse_colour(other)?).map(|(a, b)| f64::from(a - b).powi(2));
        return Some(squares.sum());
    }
    Some((pixels(one)? - pixels(other)?).abs())
}

/// Returns it in Oklab, where distance is what the eye sees.
fn parse_colour(text: &str) -> Option<[f32; 4]> {
    // The parser also takes bare digits, such as a font's weight.
    if !text.starts_with('#') && !text.contains('(') {
        return None;
    }
    Some(csscolorparser::parse(text).ok()?.to_oklaba())
}

fn pixels(length: &str) -> Option<f64> {
    match length.strip_suffix("rem") {
        Some(rems) => Some(rems.parse::<f64>().ok()? * PIXELS_A_REM),
        None => length.strip_suffix("px")?.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{judge, with_tailwind};

    #[test]
    fn a_colour_is_written_only_where_a_token_is_defined() {
        let project = with_tailwind(4);
        project.write("sdd.yaml", "design: { forbid_raw_colors: true }");
        let tokens = "@import 'tailwindcss';\n:root { --brand: #1d4ed8; --ink: rgb(0 0 0) }\n@theme { --color-brand: var(--brand) }\n#add { fill: url(#fade); color: rgb(from var(--ink) r g b) }";
        let page = "export const A = () => <a href='#add' className='w-[13px] bg-[#1d4ed9]' style={{ color: '#111' }} />";
        judge(
            &project,
            &[
                ("tokens.css", tokens, &[]),
                (
                    "a.css",
                    "a { border: 1px solid rgba(29, 78, 216, 1) }",
                    &[
                        "error sdd/design-token@1: sdd.yaml forbids the raw colour `rgba(29, 78, 216, 1)`; the nearest token is `var(--brand)`",
                    ],
                ),
                ("a.tsx", page, &["the nearest token is `bg-brand`, which is #1d4ed8", "`var(--ink)`"]),
            ],
        );
    }

    #[test]
    fn an_arbitrary_value_is_told_its_nearest_step_in_both_versions() {
        for version in [3, 4] {
            let project = with_tailwind(version);
            project.write("sdd.yaml", "design: { forbid_arbitrary_values: true }");
            project.write("tailwind.config.js", "module.exports = {}");
            project.write("a.css", if version == 4 { "@import 'tailwindcss';" } else { "" });
            let page = "export const A = () => <p className='md:p-[15.5px] text-[13.9px] data-[on]:flex [--a:1] w-[var(--a)]' />";
            judge(&project, &[("a.tsx", page, &["`md:p-4`", "`text-sm`"])]);
        }
    }
}
