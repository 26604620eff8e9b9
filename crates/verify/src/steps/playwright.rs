//! The steps as a Playwright spec, with the very controls that were used. All text goes in as JSON strings.

use frontagent_mcp_kit::survey::{Sighting, Target};
use serde_json::json;

use super::pattern::{escaped, text_pattern, url_pattern, words_pattern};
use super::{Action, Performed, Screen, Transcript, Typed, local_path};

pub const PACKAGE: &str = "@playwright/test";

/// `url` is where the app was served.
pub fn spec(summary: &str, transcripts: &[Transcript], url: &str) -> String {
    let base = local_path(url);
    let mut text = format!("import {{ expect, test }} from '{PACKAGE}'\n");
    for Transcript { width, entries } in transcripts {
        let screen = Screen::of_width(*width);
        let mut lines = vec![
            format!("await page.setViewportSize({{ width: {width}, height: {} }})", screen.height()),
            "page.on('dialog', (dialog) => dialog.accept())".to_owned(),
        ];
        if entries.iter().any(|entry| matches!(entry.action, Action::ExpectStatus(_))) {
            lines.push("const statuses = new Set()".to_owned());
            lines.push("page.on('response', (response) => statuses.add(response.status()))".to_owned());
        }
        for entry in entries {
            lines.extend(statements(entry, &base));
        }
        let title = json!(format!("{summary} ({})", screen.name()));
        text += &format!("\ntest({title}, async ({{ page }}) => {{\n  {}\n}})\n", lines.join("\n  "));
    }
    text
}

fn statements(entry: &Performed, base: &str) -> Vec<String> {
    let first = |words: &str| locator(words, entry.targets.first());
    let second = |words: &str| locator(words, entry.targets.get(1));
    let call = match &entry.action {
        Action::Feature(_) => return Vec::new(),
        Action::Open(path) if path.starts_with(base) => format!("page.goto({})", json!(path)),
        Action::Open(path) => format!("page.goto({})", json!(format!("{base}{}", &path[1..]))),
        Action::Click(target) => format!("{}.click()", first(target)),
        Action::Hover(target) => format!("{}.hover()", first(target)),
        Action::Drag { target, to } => format!("{}.dragTo({})", first(target), second(to)),
        Action::Type { field, text } => return typing(&first(field), text, &entry.targets),
        Action::Upload { target, path } => upload(&first(target), path, entry.targets.first()),
        Action::Press(key) => format!("page.keyboard.press({})", json!(key)),
        Action::Back => "page.goBack()".to_owned(),
        Action::Reload => "page.reload()".to_owned(),
        Action::Mock(mock) => {
            let answer = json!({ "status": mock.status.unwrap_or(200), "json": mock.json });
            route(mock.request.as_deref().unwrap_or_default(), &answer.to_string())
        }
        Action::Expect { text, within } => sight(entry, &regex(&text_pattern(text), "i"), within, ""),
        Action::ExpectMatch { pattern, within } => {
            sight(entry, &format!("new RegExp({}, 'm')", json!(pattern)), within, "")
        }
        Action::ExpectNo { text, .. } if entry.sighting == Some(Sighting::Hidden) => {
            return vec![format!("// A style hides {}, which Playwright still counts as shown", json!(text))];
        }
        Action::ExpectNo { text, within } => sight(entry, &regex(&text_pattern(text), "i"), within, ".not"),
        Action::ExpectUrl(path) => {
            format!(
                "expect.poll(() => decodeURI(page.url())).toMatch({})",
                regex(&url_pattern(base, path), "i")
            )
        }
        Action::ExpectCount { target, count } => {
            format!(
                "expect({}.filter({{ visible: true }})).toHaveCount({count})",
                all_like(target, entry.targets.first())
            )
        }
        Action::ExpectStyle { target, .. } => {
            let element = first(target);
            let rule = |(property, value)| {
                format!("await expect({element}).toHaveCSS({}, {})", json!(property), json!(value))
            };
            return entry.targets.iter().take(1).flat_map(|target| &target.computed).map(rule).collect();
        }
        Action::ExpectBox { target, width, height } => {
            let side = |(name, size): (&str, &Option<f64>)| {
                let measure = format!(
                    "async () => Math.abs(((await {}.boundingBox())?.{name} ?? 0) - {})",
                    first(target),
                    (*size)?
                );
                Some(format!("await expect.poll({measure}).toBeLessThanOrEqual(1)"))
            };
            return [("width", width), ("height", height)].into_iter().filter_map(side).collect();
        }
        Action::ExpectPlace { target, relation, other } => place(&first(target), relation, &second(other)),
        Action::ExpectState { target, value, flags } => {
            let subject = format!("await expect({})", first(target));
            let holds = |value| format!("{subject}.{}", value_matcher(value, entry.targets.first()));
            let is = |(flag, is): (&String, &bool)| {
                format!("{subject}{}.{}", if *is { "" } else { ".not" }, flag_matcher(flag))
            };
            return value.iter().map(holds).chain(flags.iter().map(is)).collect();
        }
        Action::ExpectStatus(status) => format!("expect.poll(() => statuses.has({status})).toBe(true)"),
    };
    vec![format!("await {call}")]
}

/// A second target is the option that was picked from a custom list.
fn typing(field: &str, text: &Typed, targets: &[Target]) -> Vec<String> {
    let value = match text {
        Typed::Text(text) => json!(text).to_string(),
        Typed::Variable(name) => format!("process.env[{}] ?? ''", json!(name)),
    };
    let mut lines = vec![match targets.first() {
        Some(target) if target.tag == "select" => format!("await {field}.selectOption({value})"),
        Some(target) if !target.is_editable => format!("await {field}.click()"),
        _ => format!("await {field}.fill({value})"),
    }];
    lines.extend(
        targets.get(1).map(|option| format!("await {}.click()", locator(&option.name, Some(option)))),
    );
    lines
}

fn upload(element: &str, path: &str, target: Option<&Target>) -> String {
    if target.is_some_and(|target| ["input", "label"].contains(&target.tag.as_str())) {
        return format!("{element}.setInputFiles({})", json!(path));
    }
    format!(
        "Promise.all([page.waitForEvent('filechooser').then((chooser) => chooser.setFiles({})), {element}.click()])",
        json!(path)
    )
}

fn route(request: &str, answer: &str) -> String {
    let words: Vec<_> = request.split_whitespace().collect();
    let address = words.last().copied().unwrap_or_default();
    let start = if address.starts_with('/') { "^https?://[^/]+" } else { "^" };
    let parts: Vec<_> = address.split('*').map(escaped).collect();
    let url = regex(&format!(r"{start}{}(\?.*)?$", parts.join(".*")), "");
    let fulfil = format!("route.fulfill({answer})");
    match words[..] {
        [method, _] if method != "*" => {
            let method = json!(method.to_uppercase());
            format!(
                "page.route({url}, (route) => (route.request().method() === {method} ? {fulfil} : route.fallback()))"
            )
        }
        _ => format!("page.route({url}, (route) => {fulfil})"),
    }
}

fn sight(entry: &Performed, pattern: &str, within: &Option<String>, negation: &str) -> String {
    let region = within
        .as_ref()
        .map_or("page.locator('body')".to_owned(), |words| locator(words, entry.targets.first()));
    if entry.sighting == Some(Sighting::Name) {
        format!("expect.poll(() => {region}.ariaSnapshot()).toMatch({pattern})")
    } else {
        format!("expect({region}){negation}.toContainText({pattern}, {{ useInnerText: true }})")
    }
}

fn place(own: &str, relation: &str, other: &str) -> String {
    let holds = match relation {
        "leftOf" => "a.x + a.width <= b.x + 1",
        "rightOf" => "a.x >= b.x + b.width - 1",
        "above" => "a.y + a.height <= b.y + 1",
        "below" => "a.y >= b.y + b.height - 1",
        _ => {
            "a.x >= b.x - 1 && a.y >= b.y - 1 && a.x + a.width <= b.x + b.width + 1 && a.y + a.height <= b.y + b.height + 1"
        }
    };
    format!(
        "expect.poll(() => Promise.all([{own}.boundingBox(), {other}.boundingBox()]).then(([a, b]) => a && b && {holds})).toBe(true)"
    )
}

fn value_matcher(value: &String, target: Option<&Target>) -> String {
    match target.map(|target| target.tag.as_str()) {
        Some("input" | "textarea" | "select" | "label") => {
            format!(
                "toHaveValue({})",
                json!(target.and_then(|target| target.computed.get("value")).unwrap_or(value))
            )
        }
        _ => format!("toHaveText({})", json!(value)),
    }
}

fn flag_matcher(flag: &str) -> &'static str {
    match flag {
        "focused" => "toBeFocused()",
        "checked" => "toBeChecked()",
        "disabled" => "toBeDisabled()",
        _ => "toHaveAttribute('aria-expanded', 'true')",
    }
}

fn locator(words: &str, target: Option<&Target>) -> String {
    let which = if target.is_some_and(|target| target.is_later) { "last" } else { "first" };
    format!("{}.{which}()", all_like(words, target))
}

/// By the step's own words where they are only a part of the name: the rest may be a count, a price or an icon.
fn all_like(words: &str, target: Option<&Target>) -> String {
    if let Some(selector) = words.strip_prefix("css=") {
        return format!("page.locator({})", json!(selector));
    }
    let unknown = Target { name: words.to_owned(), ..Target::default() };
    let Target { role, name, tag, .. } = target.unwrap_or(&unknown);
    let own = name.to_lowercase();
    let asked = words.to_lowercase();
    let edge = |letter: Option<char>| {
        if letter.is_some_and(|letter| letter.is_ascii_alphanumeric()) { r"\b" } else { "" }
    };
    let start = if own.starts_with(&asked) { r"^\s*" } else { edge(words.chars().next()) };
    let end = if own == asked { r"\s*$" } else { edge(words.chars().last()) };
    let loosely = regex(&format!("{start}{}{end}", words_pattern(words)), "i");
    match (role.as_str(), tag.as_str()) {
        // To Playwright these have no role.
        (_, "summary") => format!("page.locator('summary', {{ hasText: {loosely} }})"),
        ("file input", _) => format!("page.getByLabel({loosely})"),
        (_, "img") => format!("page.getByAltText({loosely})"),
        ("", "section" | "article" | "fieldset" | "table" | "dialog" | "li") => {
            format!("page.locator({}, {{ hasText: {} }})", json!(tag), regex(&words_pattern(words), "i"))
        }
        ("", _) => format!("page.getByText({loosely}).or(page.getByLabel({loosely}))"),
        // It was found by the label beside it, and its name is whatever it shows.
        _ if !own.contains(&asked) && role == "combobox" => "page.getByRole('combobox')".to_owned(),
        _ if words == name => {
            format!("page.getByRole({}, {{ name: {}, exact: true }})", json!(role), json!(name))
        }
        _ if !own.contains(&asked) && role == "textbox" => format!("page.getByPlaceholder({loosely})"),
        _ => format!("page.getByRole({}, {{ name: {loosely} }})", json!(role)),
    }
}

fn regex(source: &str, flags: &str) -> String {
    format!("/{}/{flags}", source.replace('/', "\\/"))
}
