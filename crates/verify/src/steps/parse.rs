//! Reading steps from JSON or TOML. A key that was passed over would be a check that silently didn't hold.

use std::collections::BTreeMap;

use frontagent_mcp_kit::web::BrowserMock;
use frontagent_workspace::StepJson;
use serde_json::Value;

use super::{Action, Screen, Step, Typed};
use crate::limits::MAX_STEPS;

const RELATIONS: [&str; 5] = ["leftOf", "rightOf", "above", "below", "inside"];
const FLAGS: [&str; 4] = ["focused", "checked", "disabled", "expanded"];
const VERBS: &str = "open, click, type, press, hover, drag, upload, back, reload, mock, expect, expectNo, expectMatch, \
    expectUrl, expectCount, expectStyle, expectBox, expectPlace, expectState, expectStatus, feature";

/// Steps from a model or a file of steps. The error is a sentence for their author.
pub fn parse(steps: &[StepJson]) -> Result<Vec<Step>, String> {
    let steps = parse_own(steps)?;
    if steps.iter().any(|step| matches!(step.action, Action::Type { text: Typed::Variable(_), .. })) {
        return Err("only the steps in frontagent.toml may take their text from `env`".to_owned());
    }
    Ok(steps)
}

/// The user's own steps, from the project's settings.
pub(crate) fn parse_own(steps: &[StepJson]) -> Result<Vec<Step>, String> {
    if steps.len() > MAX_STEPS {
        return Err(format!("there are {} acceptance steps, and may be {MAX_STEPS}", steps.len()));
    }
    let parse_one = |step: &StepJson| {
        parse_step(step)
            .map_err(|why| format!("the acceptance step {} is not valid: {why}", Value::Object(step.clone())))
    };
    steps.iter().map(parse_one).collect()
}

/// Only the project's own server is ever opened, whatever host a step names.
pub fn local_path(address: &str) -> String {
    match url::Url::parse(address).ok().filter(url::Url::has_host) {
        Some(url) => url[url::Position::BeforePath..].to_owned(),
        None => format!("/{}", address.trim_start_matches('/')),
    }
}

/// A step's fields, by their names in lower case and without separators. Each is removed as it is read.
struct Fields(BTreeMap<String, (String, Value)>);

fn squeezed(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

impl Fields {
    fn take(&mut self, name: &str) -> Option<Value> {
        Some(self.0.remove(&squeezed(name))?.1)
    }

    fn text(&mut self, name: &str) -> Result<Option<String>, String> {
        match self.take(name) {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(format!("`{name}` must be text")),
        }
    }

    fn words(&mut self, name: &str) -> Result<String, String> {
        self.optional_words(name)?.ok_or_else(|| format!("it needs `{name}`"))
    }

    fn optional_words(&mut self, name: &str) -> Result<Option<String>, String> {
        Ok(self.text(name)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    fn number<T: std::str::FromStr>(&mut self, name: &str) -> Result<Option<T>, String> {
        let parse = |text: String| {
            text.trim().trim_end_matches("px").parse().map_err(|_| format!("`{name}` must be a number"))
        };
        self.text(name)?.map(parse).transpose()
    }

    fn flag(&mut self, name: &str) -> Result<Option<bool>, String> {
        self.take(name)
            .map(|value| value.as_bool().ok_or_else(|| format!("`{name}` must be true or false")))
            .transpose()
    }
}

fn parse_step(step: &StepJson) -> Result<Step, String> {
    let given = step.iter().filter(|(_, value)| !value.is_null());
    let mut fields =
        Fields(given.map(|(name, value)| (squeezed(name), (name.clone(), value.clone()))).collect());
    let verb = VERBS.split(", ").find(|verb| fields.0.contains_key(&squeezed(verb)));
    let action = action(verb.ok_or_else(|| format!("it needs one of {VERBS}"))?, &mut fields)?;
    let only = match fields.optional_words("only")?.map(|name| name.to_lowercase()).as_deref() {
        None => None,
        Some("desktop") => Some(Screen::Desktop),
        Some("phone") => Some(Screen::Phone),
        Some(_) => return Err("`only` must be desktop or phone".to_owned()),
    };
    // A model whose schema has `text` for every step may leave it empty.
    match fields.0.into_values().find(|(_, value)| value != "") {
        Some((name, _)) => Err(format!("`{name}` doesn't belong in it")),
        None => Ok(Step { action, only }),
    }
}

fn action(verb: &str, fields: &mut Fields) -> Result<Action, String> {
    Ok(match verb {
        "back" | "reload" if fields.flag(verb)? != Some(true) => {
            return Err(format!("`{verb}` must be true"));
        }
        "back" => Action::Back,
        "reload" => Action::Reload,
        "feature" => Action::Feature(fields.words(verb)?),
        "open" => Action::Open(local_path(&fields.words(verb)?)),
        "click" => Action::Click(fields.words(verb)?),
        "hover" => Action::Hover(fields.words(verb)?),
        "press" => Action::Press(fields.words(verb)?),
        "drag" => Action::Drag { target: fields.words(verb)?, to: fields.words("to")? },
        "upload" => Action::Upload { target: fields.words(verb)?, path: fields.words("path")? },
        "type" => {
            let text = match fields.optional_words("env")? {
                Some(name) => Typed::Variable(name),
                None => Typed::Text(fields.text("text")?.ok_or("it needs `text`")?),
            };
            Action::Type { field: fields.words(verb)?, text }
        }
        "mock" => Action::Mock(mock(fields)?),
        "expect" => Action::Expect { text: fields.words(verb)?, within: fields.optional_words("in")? },
        "expectNo" => Action::ExpectNo { text: fields.words(verb)?, within: fields.optional_words("in")? },
        "expectMatch" => {
            Action::ExpectMatch { pattern: fields.words(verb)?, within: fields.optional_words("in")? }
        }
        "expectUrl" => Action::ExpectUrl(local_path(&fields.words(verb)?)),
        "expectStatus" => Action::ExpectStatus(fields.number(verb)?.unwrap_or_default()),
        "expectCount" => Action::ExpectCount {
            target: fields.words(verb)?,
            count: fields.number("count")?.ok_or("it needs `count`")?,
        },
        "expectStyle" => {
            Action::ExpectStyle { target: fields.words(verb)?, css: declarations(fields.take("css"))? }
        }
        "expectBox" => match (fields.number("width")?, fields.number("height")?) {
            (None, None) => return Err("it needs `width` or `height`".to_owned()),
            (width, height) => Action::ExpectBox { target: fields.words(verb)?, width, height },
        },
        "expectPlace" => {
            let relation = RELATIONS.into_iter().find(|relation| fields.0.contains_key(&squeezed(relation)));
            let relation = relation.ok_or_else(|| format!("it needs one of {}", RELATIONS.join(", ")))?;
            Action::ExpectPlace {
                target: fields.words(verb)?,
                other: fields.words(relation)?,
                relation: relation.to_owned(),
            }
        }
        _ => state(fields.words(verb)?, fields)?,
    })
}

fn state(target: String, fields: &mut Fields) -> Result<Action, String> {
    let value = fields.text("value")?;
    let mut flags = BTreeMap::new();
    for flag in FLAGS {
        flags.extend(fields.flag(flag)?.map(|is| (flag.to_owned(), is)));
    }
    if value.is_none() && flags.is_empty() {
        return Err(format!("it needs `value` or one of {}", FLAGS.join(", ")));
    }
    Ok(Action::ExpectState { target, value, flags })
}

fn mock(fields: &mut Fields) -> Result<BrowserMock, String> {
    let request = fields.words("mock")?;
    let address = request.split_whitespace().last().unwrap_or_default();
    if !address.starts_with(['/', '*']) && !address.starts_with("http") {
        return Err("`mock` must be like GET /api/orders*".to_owned());
    }
    let status = fields.number("status")?;
    if status.is_some_and(|status| !(200..600).contains(&status)) {
        return Err("`status` must be from 200 to 599".to_owned());
    }
    // A strict schema can't allow any JSON, so a model may give it as text.
    let json = fields.take("json").map(|json| {
        let inner = json
            .as_str()
            .filter(|text| text.starts_with(['{', '[']))
            .and_then(|text| serde_json::from_str(text).ok());
        inner.unwrap_or(json)
    });
    Ok(BrowserMock { request: Some(request), status, json })
}

/// From an object, or from text such as `font-size: 24px; color: red`.
fn declarations(css: Option<Value>) -> Result<BTreeMap<String, String>, String> {
    let pairs: Vec<(String, String)> = match css {
        Some(Value::Object(pairs)) => pairs
            .into_iter()
            .map(|(name, value)| (name, value.as_str().map_or(value.to_string(), str::to_owned)))
            .collect(),
        Some(Value::String(text)) => text
            .split(';')
            .filter_map(|one| one.split_once(':'))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect(),
        _ => Vec::new(),
    };
    if pairs.is_empty() {
        return Err(r#"it needs `css`, such as {"font-size": "24px"}"#.to_owned());
    }
    Ok(pairs.into_iter().map(|(name, value)| (property_name(name.trim()), value.trim().to_owned())).collect())
}

/// `fontSize` as `font-size`.
fn property_name(name: &str) -> String {
    if name.starts_with("--") || name.contains('-') {
        return name.to_owned();
    }
    let mut plain = String::new();
    for letter in name.chars() {
        plain.extend(letter.is_uppercase().then_some('-'));
        plain.extend(letter.to_lowercase());
    }
    plain
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn in_words(step: Value) -> String {
        match parse(&[step.as_object().unwrap().clone()]) {
            Ok(steps) => steps[0].to_string(),
            Err(why) => why.rsplit(": ").next().unwrap().to_owned(),
        }
    }

    #[test]
    fn a_step_is_read_in_any_spelling_and_a_mistake_is_named() {
        for (step, expected) in [
            (
                json!({ "Expect_No": "Empty", "IN": "Cart", "only": "Phone" }),
                r#"expect no "Empty" in "Cart" (phone only)"#,
            ),
            (json!({ "open": "https://other.test/a?b", "text": null }), "open /a?b"),
            (
                json!({ "expectStyle": "Buy", "css": { "fontWeight": 600 } }),
                r#"expect "Buy" to have font-weight: 600"#,
            ),
            (
                json!({ "expectStyle": "Buy", "css": "top: 0; color: red;" }),
                r#"expect "Buy" to have color: red; top: 0"#,
            ),
            (json!({ "expectBox": "Logo", "width": "30px" }), r#"expect "Logo" to be 30 px wide"#),
            (json!({ "expectPlace": "A", "left_of": "B" }), r#"expect "A" left of "B""#),
            (json!({ "expectState": "Go", "disabled": false }), r#"expect "Go" to be not disabled"#),
            (json!({ "mock": "GET /a*", "status": 500 }), "answer GET /a* with 500"),
            (json!({ "click": "A", "expect": "B" }), "`expect` doesn't belong in it"),
            (json!({ "expectCount": "Row" }), "it needs `count`"),
            (json!({ "back": false }), "`back` must be true"),
            (
                json!({ "type": "Key", "env": "HOME" }),
                "only the steps in frontagent.toml may take their text from `env`",
            ),
        ] {
            assert_eq!(in_words(step), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_opened_address_is_always_a_path(address in r"(https?:|/|\\|@|a\.test|\?|#|\.\.)*") {
            prop_assert!(local_path(&address).starts_with('/'));
        }
    }
}
