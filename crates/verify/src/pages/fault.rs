//! What is wrong on a page, and whether the base had it too.

use std::collections::HashMap;
use std::sync::LazyLock;

use frontagent_mcp_kit::survey::{ElementFault, Survey};
use frontagent_mcp_kit::web::{ConsoleMessage, Level, NetworkRequest};
use frontagent_text::shorten;
use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use super::site::Site;
use crate::limits::MAX_REPEATED_REQUESTS;

/// Pixels by which an old overflow may grow, as when a word beside it changes.
const OVERFLOW_SLACK: u32 = 8;
/// The rules of `mcp-web`'s own. Every other is one of axe-core's.
const OWN_RULES: [&str; 6] = ["overflow", "cut-off", "covered", "broken-image", "stray-value", "key-like"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// An exception, a console error, a framework's warning or an overlay.
    #[default]
    Error,
    /// With the status that it got, if any.
    Request(Option<u64>),
    Flood,
    Blank,
    Stuck,
    /// The layout is there, around nothing or around a message that something failed.
    NoContent,
    DeadLink,
    /// By its rule.
    Element(String),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Fault {
    pub(super) kind: Kind,
    pub(super) message: String,
    /// It is old if a fault of the base has one of these. The surest comes first.
    pub(super) keys: Vec<String>,
    /// Any number of faults with this key are old if the base has one, as when a list gains a row.
    pub(super) repeat_key: Option<String>,
    /// The address that failed, or the text that shows.
    pub(super) evidence: String,
    /// What the API said, if it refused a request.
    pub(super) refusal: Option<String>,
    /// The origin that failed, if it could not be reached at all.
    pub(super) unreachable: Option<String>,
    /// A script asked for it, as it would for data.
    pub(super) is_data_request: bool,
    /// No API answered that request, and the app's server sent its page.
    pub(super) got_page_for_data: bool,
    /// Its faint colours are those that a component library gives it.
    pub(super) has_stock_colours: bool,
    /// Its element has no name, so one key that it shares with a fault on another page says little.
    pub(super) is_unnamed: bool,
    pub(super) amount: u32,
    /// The control that had to be clicked for it to show.
    pub(super) opener: Option<String>,
    /// Each is `FILE:line:column` or a file alone, the likeliest first.
    pub(super) sources: Vec<String>,
}

impl Fault {
    pub(super) fn new(kind: Kind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { keys: vec![comparable(&message)], kind, message, ..Self::default() }
    }

    /// An exception's own words. The server and the framework may each tell it again, after a lead of their own.
    pub(super) fn gist(&self) -> &str {
        static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\w*Error: .+").expect("valid"));
        match EXCEPTION.find(&self.message) {
            Some(exception) if self.rule().is_none() => exception.as_str(),
            _ => self.message.trim_start_matches("Uncaught "),
        }
    }

    pub(super) fn rule(&self) -> Option<&str> {
        if let Kind::Element(rule) = &self.kind { Some(rule) } else { None }
    }

    /// The rule that axe-core must run to find it.
    pub(super) fn axe_rule(&self) -> Option<&str> {
        match self.rule()? {
            "unreadable" => Some("color-contrast"),
            rule if OWN_RULES.contains(&rule) => None,
            rule => Some(rule),
        }
    }

    /// Whether it is one that a run reports as its audit's.
    pub(super) fn is_audit(&self) -> bool {
        self.axe_rule().is_some() || matches!(self.rule(), Some("overflow" | "broken-image"))
    }

    /// Whether it is of a kind that pages live with for years, such as a faint label or a missing picture.
    pub(super) fn is_often_old(&self) -> bool {
        match self.kind {
            Kind::Element(_) => !matches!(self.rule(), Some("stray-value" | "key-like")),
            Kind::Request(_) => !self.is_data_request,
            _ => false,
        }
    }

    /// Whether it is the same fault on another page. An element's place there says nothing.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_by_name = |key: &&String| !key.ends_with("<html0");
        self.kind == other.kind
            && other.is_no_worse_than(self)
            && (self.repeats(other)
                || self.keys.iter().filter(is_by_name).any(|key| other.keys.contains(key)))
    }

    fn repeats(&self, other: &Self) -> bool {
        self.repeat_key.is_some() && self.repeat_key == other.repeat_key
    }

    fn is_no_worse_than(&self, other: &Self) -> bool {
        self.amount <= other.amount + OVERFLOW_SLACK
    }

    /// Whether a new page has it from its layout or its components, which give another page the `old` one.
    pub(super) fn is_inherited_from(&self, old: &Self) -> bool {
        let shared_keys = self.keys.iter().filter(|key| old.keys.contains(key)).count();
        old.is_like(self) && (!self.is_unnamed || shared_keys > 1)
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.kind == other.kind && self.keys.iter().any(|key| other.keys.contains(key))
    }
}

/// Those of `after` that `before` doesn't account for. Each old fault accounts for one.
pub(super) fn newly(before: &[Fault], after: &[Fault]) -> Vec<Fault> {
    let mut unused: Vec<_> = before.iter().collect();
    let mut left: Vec<_> = after.iter().collect();
    let most_keys = after.iter().map(|fault| fault.keys.len()).max().unwrap_or_default();
    for index in 0..most_keys {
        left.retain(|fault| {
            let key = fault.keys.get(index);
            let is_it = |old: &&Fault| {
                key.is_some() && old.keys.get(index) == key && fault.amount <= old.amount + OVERFLOW_SLACK
            };
            unused.iter().position(is_it).map(|at| unused.swap_remove(at)).is_none()
        });
    }
    left.retain(|fault| {
        fault.repeat_key.is_none() || before.iter().all(|old| old.repeat_key != fault.repeat_key)
    });
    left.into_iter().cloned().collect()
}

/// Those of `found` after a click that `known`, on the same page, doesn't hold. Both were in view together, so a fault
/// that is only like a known one is a second one.
pub(super) fn besides(known: &[Fault], mut found: Vec<Fault>) -> Vec<Fault> {
    found.retain(|fault| {
        let is_it = |other: &Fault| {
            fault.repeats(other) || fault.keys.first() == other.keys.first() && fault.is_no_worse_than(other)
        };
        !known.iter().any(is_it)
    });
    found
}

/// Numbers and the short names that a minifier makes up differ from one build to the next.
fn comparable(message: &str) -> String {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-[\w-]{8}\.(js|css)\b|\b[0-9a-f]{8,}\b|\d+|\b[A-Za-z_$]{1,2}\b").expect("valid")
    });
    VARYING.replace_all(&shorten(message, 300), "#").into_owned()
}

/// `proxy_fails` says that the dev server has logged that it can't reach its backend.
pub(super) fn faults_in(survey: &Survey, site: &Site, proxy_fails: bool) -> Vec<Fault> {
    let mut faults = Vec::new();
    for message in survey.messages.iter().filter(|message| is_fault(message)) {
        faults.push(of_message(message, site));
    }
    if let Some(overlay) = &survey.overlay {
        let text = site.without_address(overlay);
        let key = comparable(text.lines().take(2).collect::<String>().as_str());
        faults.push(Fault { keys: vec![key], sources: vec![text.clone()], ..Fault::new(Kind::Error, text) });
    }
    faults.extend(survey.requests.iter().filter_map(|request| of_request(request, site, proxy_fails)));
    // One line may fail many times.
    let mut seen = Vec::new();
    faults.retain(|fault| {
        let identity = (
            fault.keys.clone(),
            fault.sources.first().and_then(|frame| frame.split(':').next()).map(str::to_owned),
        );
        let is_new = !seen.contains(&identity);
        seen.push(identity);
        is_new
    });
    faults.extend(survey.faults.iter().map(|fault| of_element(fault, site)));
    faults
}

fn is_fault(message: &ConsoleMessage) -> bool {
    static REAL_WARNING: LazyLock<Regex> = LazyLock::new(|| {
        let warnings = [
            r"\[Vue warn\]: (Failed to resolve|Property .* was accessed|Invalid prop|Missing required prop|Hydration|Duplicate keys|Unhandled error|injection .* not found|Invalid vnode|Maximum recursive|Set operation)",
            r"\[Vue Router warn\]: No match",
            r"\[NUXT_E\d+\] Error caught",
            r"No routes matched location",
            r"\[intlify\] Not found",
            r"i18next::translator: missingKey",
            r"\[svelte\] (hydration_|ownership_invalid|binding_property_non_reactive)",
            r"\bNG0(100|5\d\d|955)\b",
        ];
        Regex::new(&warnings.join("|")).expect("valid")
    });
    // Requests are judged by themselves. The others come of the browser or the dev server, and not of the app.
    const NOISE: [&str; 7] = [
        "Failed to load http",
        "ResizeObserver loop",
        "NotAllowedError",
        "[vite] failed to connect to websocket",
        "WebSocket closed without opened",
        "Outdated Optimize Dep",
        "AbortError",
    ];
    if message.level == Level::Error {
        !NOISE.iter().any(|noise| message.text.contains(noise))
    } else {
        REAL_WARNING.is_match(&message.text)
    }
}

fn of_message(message: &ConsoleMessage, site: &Site) -> Fault {
    let lines =
        message.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("at "));
    let text = site.without_address(&lines.collect::<Vec<_>>().join(" "));
    let text = text.split(" The above error occurred in").next().unwrap_or_default().to_owned();
    let own = message.stack.iter().filter(|frame| !frame.contains("node_modules") && !frame.contains("/@"));
    let sources = own.map(|frame| site.without_address(frame).trim_start_matches('/').to_owned()).collect();
    // React follows its first sentence with the components or the markup around the fault, which any edit may change.
    let gist = text.split(". ").next().unwrap_or(&text);
    let keys = vec![comparable(&text), comparable(if gist.len() > 40 { gist } else { &text })];
    Fault { keys, sources, ..Fault::new(Kind::Error, shorten(&text, 600)) }
}

fn of_request(request: &NetworkRequest, site: &Site, proxy_fails: bool) -> Option<Fault> {
    let address = site.without_address(&request.url);
    // Vite answers so while it bundles a new dependency, and then reloads the page.
    if request.handling.is_some() || address.contains("/.vite/deps/") || address.starts_with("/__nextjs") {
        return None;
    }
    // A server for a single-page app answers every unknown path with that page.
    let got_the_page = ["image", "style", "font"].contains(&request.destination.as_str())
        && request.media_type == "text/html";
    let reason = match request.failure() {
        Some(reason) => reason,
        None if got_the_page && !address.ends_with("favicon.ico") => "there is no such file".to_owned(),
        None => return None,
    };
    let method = if request.method == "GET" { String::new() } else { format!("{} ", request.method) };
    let is_unreachable = match request.status {
        None => !reason.contains("--allow-origin"),
        Some(status) => request.destination.is_empty() && (status > 501 || status == 500) && proxy_fails,
    };
    let origin = Url::parse(&request.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    let path = address.split('?').next().unwrap_or_default();
    // A browser that has seen the fallback page before gets a 304 for it, and another a 200.
    let status = request.status.filter(|status| *status >= 400);
    let key = format!("{method}{} {status:?}", comparable(path));
    Some(Fault {
        keys: vec![key.clone()],
        repeat_key: Some(key),
        unreachable: is_unreachable.then_some(origin),
        is_data_request: request.destination.is_empty(),
        got_page_for_data: request.got_page_for_data(),
        evidence: address.clone(),
        refusal: request.refusal.clone().filter(|words| !words.is_empty()),
        ..Fault::new(
            Kind::Request(request.status),
            format!("Failed to load {method}{} ({reason})", shorten(&address, 200)),
        )
    })
}

fn of_element(fault: &ElementFault, site: &Site) -> Fault {
    let ElementFault { rule, element, path, signature, .. } = fault;
    let evidence = site.without_address(&fault.evidence);
    let key = |detail: &str| format!("{rule} {detail}");
    let shape = path.replace(|letter: char| letter.is_ascii_digit(), "");
    let (keys, repeat_key) = match rule.as_str() {
        "overflow" => (vec![key(""), key(signature), key(path)], None),
        "stray-value" => (vec![key(&comparable(&evidence)), key(path)], None),
        "key-like" | "broken-image" => (vec![key(&evidence)], Some(key(&evidence))),
        "covered" => (vec![key(&evidence)], Some(key(signature))),
        // A pair of colours that the app already uses is its design, wherever it is used again.
        "color-contrast" => (vec![key(element), key(path), key(signature)], Some(key(&evidence))),
        _ => {
            let keys = vec![
                key(&format!("{element} {signature} {path}")),
                key(&format!("{element} {signature}")),
                key(&format!("{path} {signature}")),
                key(path),
                key(element),
            ];
            (keys, fault.is_in_row.then(|| key(&format!("{signature} {shape}"))))
        }
    };
    let sources = fault.sources.iter().map(|source| site.without_address(source)).collect();
    let message = site.without_address(&fault.message);
    Fault {
        has_stock_colours: fault.has_stock_colours,
        is_unnamed: rule == "overflow" || evidence.is_empty() && !element.contains('"'),
        keys,
        repeat_key,
        evidence,
        amount: fault.amount,
        sources,
        ..Fault::new(Kind::Element(rule.clone()), message)
    }
}

/// A request that a page which never came to rest has sent again and again.
pub(super) fn flood_in(requests: &[NetworkRequest], site: &Site) -> Option<Fault> {
    let mut counts = HashMap::<_, usize>::new();
    for request in requests.iter().filter(|request| request.destination.is_empty()) {
        let address = site.without_address(&request.url);
        let (path, query) = address.split_once('?').unwrap_or((&address, ""));
        *counts.entry((request.method.as_str(), path.to_owned(), comparable(query))).or_default() += 1;
    }
    let ((method, path, _), times) = counts.into_iter().max_by_key(|(_, times)| *times)?;
    (times > MAX_REPEATED_REQUESTS)
        .then(|| Fault::new(Kind::Flood, format!("The page never stops sending {method} {path}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::site::tests::site;

    fn element(rule: &str, name: &str, path: &str, is_in_row: bool) -> Fault {
        let found = ElementFault {
            rule: rule.to_owned(),
            element: name.to_owned(),
            path: path.to_owned(),
            signature: "input.field".to_owned(),
            is_in_row,
            ..ElementFault::default()
        };
        of_element(&found, &site("http://localhost:1/", false))
    }

    #[test]
    fn an_old_fault_stays_old_when_it_moves_is_renamed_or_gains_a_row_and_a_second_one_is_new() {
        let old =
            [element("label", "Name", "input0", false), element("button-name", "", "button0<li0", true)];
        let count = |after: &[Fault]| newly(&old, after).len();
        assert_eq!(count(&[element("label", "Name", "input5", false)]), 0);
        assert_eq!(count(&[element("label", "Title", "input0", false)]), 0);
        assert_eq!(count(&[old[1].clone(), element("button-name", "", "button0<li1", true)]), 0);
        assert_eq!(
            count(&[element("label", "Age", "input0", false), element("label", "Name", "input1", false)]),
            1
        );
    }

    #[test]
    fn a_layouts_fault_is_the_same_on_another_page_though_its_text_has_changed() {
        let old = element("aria-required-children", "Home", "ul0<html0", false);
        assert!(old.is_like(&element("aria-required-children", "Home About", "ul0<html0", false)));
        assert!(!old.is_like(&element("aria-required-children", "Sizes", "ul0<main0<html0", false)));
    }

    #[test]
    fn a_nameless_element_on_a_new_page_is_an_old_one_only_with_its_look_or_its_place() {
        let site = site("http://localhost:1/", false);
        for rule in ["label", "overflow"] {
            let fault = |signature: &str, path: &str| {
                let found = ElementFault {
                    rule: rule.to_owned(),
                    element: "textbox".to_owned(),
                    signature: signature.to_owned(),
                    path: path.to_owned(),
                    ..ElementFault::default()
                };
                of_element(&found, &site)
            };
            let old = fault("input.search", "input0<header0<html0");
            assert!(fault("input.search", "input1<header0<html0").is_inherited_from(&old));
            assert!(fault("input.wide", "input0<header0<html0").is_inherited_from(&old));
            assert!(!fault("input.field", "input0<main1<html0").is_inherited_from(&old));
        }
    }

    #[test]
    fn a_missing_file_is_the_same_whether_or_not_the_browser_had_cached_the_answer() {
        let missing = |status| {
            let request = NetworkRequest {
                method: "GET".to_owned(),
                url: "http://localhost:1/avatar.png".to_owned(),
                destination: "image".to_owned(),
                media_type: "text/html".to_owned(),
                status: Some(status),
                ..NetworkRequest::default()
            };
            [of_request(&request, &site("http://localhost:1/", false), false).unwrap()]
        };
        assert!(newly(&missing(304), &missing(200)).is_empty());
        assert!(newly(&missing(200), &missing(304)).is_empty());
        assert_eq!(newly(&missing(200), &missing(500)).len(), 1);
    }

    #[test]
    fn an_overflow_is_new_once_it_has_grown() {
        let overflow = |amount| [Fault { amount, ..element("overflow", "", "", false) }];
        assert_eq!(
            [newly(&overflow(40), &overflow(44)).len(), newly(&overflow(40), &overflow(90)).len()],
            [0, 1]
        );
    }

    #[test]
    fn an_error_is_the_same_at_another_port_line_or_minified_name() {
        let error = |text: &str, url: &str| {
            let message =
                ConsoleMessage { level: Level::Error, text: text.to_owned(), stack: Vec::new(), times: 1 };
            [of_message(&message, &site(url, false))]
        };
        let old = error("t.map is not a function at http://localhost:1/a.js?t=17:3", "http://localhost:1/");
        assert!(
            newly(
                &old,
                &error("Qe.map is not a function at http://localhost:2/a.js?t=99:8", "http://localhost:2/")
            )
            .is_empty()
        );
        assert_eq!(newly(&old, &error("t.filter is not a function", "http://localhost:2/")).len(), 1);
    }
}
