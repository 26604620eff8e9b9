//! Faults that are not the change's, though the base doesn't show them: a backend that is down, and words that were meant.

use std::sync::LazyLock;

use frontagent_mcp_kit::web::{Handling, NetworkRequest};
use frontagent_text::single_spaced;
use regex::Regex;
use url::Url;

use super::fault::{Fault, Kind};
use super::site::{Site, is_loopback};
use crate::context::Context;
use crate::places::Side;
use crate::steps::Action;

/// What an app logs when a request has failed for want of a server.
const NETWORK_WORDS: [&str; 10] = [
    "failed to fetch",
    "networkerror",
    "network error",
    "econn",
    "status code 50",
    "end of json",
    "load failed",
    "axioserror",
    "unexpected token '<'",
    "unexpected character at line 1 column 1",
];

/// The origins that a page asks for data and can't reach, which the base knows too.
pub(super) fn backends_down(context: &Context, site: &Site, faults: &[Fault]) -> Vec<String> {
    let mut origins = Vec::new();
    for fault in faults.iter().filter(|fault| fault.is_data_request) {
        let Some(origin) = fault.unreachable.as_ref().filter(|origin| was_known(context, site, origin))
        else {
            continue;
        };
        // A dev server that passes requests on stands for the backend behind it.
        let is_proxied = *origin == site.url.origin().ascii_serialization();
        let folder =
            fault.evidence.split('/').nth(1).unwrap_or_default().split('?').next().unwrap_or_default();
        origins.push(if is_proxied { format!("/{folder}") } else { origin.clone() });
    }
    origins.sort();
    origins.dedup();
    origins
}

/// A request that got the app's page in place of data may be a typo. Its API is simply absent if the base lacks it
/// too, or if the steps mock it.
pub(super) fn excuse_absent_api(context: &Context, site: &Site, faults: &mut [Fault], on_base: &[Fault]) {
    for fault in faults.iter_mut().filter(|fault| fault.got_page_for_data) {
        if on_base.iter().any(|old| old.is_same_as(fault)) || is_mocked_by_steps(context, &fault.evidence) {
            fault.unreachable = Some(site.url.origin().ascii_serialization());
        }
    }
}

/// Whether a step mocks the request to `address`, which tells that its API isn't expected to be there.
pub(super) fn is_mocked_by_steps(context: &Context, address: &str) -> bool {
    let earlier = context.options.earlier_steps.iter().flatten();
    context.options.steps.iter().chain(earlier).any(|step| {
        let Action::Mock(mock) = &step.action else { return false };
        let pattern = mock.request.as_deref().and_then(|request| request.split_whitespace().last());
        let start = pattern.unwrap_or_default().split('*').find(|part| !part.is_empty()).unwrap_or_default();
        address.contains(start)
    })
}

/// A new address that can't be reached may be a typo, but an old one is a service that is down.
fn was_known(context: &Context, site: &Site, origin: &str) -> bool {
    let host = origin.split("://").last().unwrap_or(origin);
    origin == site.url.origin().ascii_serialization() || context.source_text(Side::Base).contains(host)
}

pub(super) fn how_to_mock(backend: &str) -> String {
    format!(
        "the API at {backend} can't be reached. Start it, or add to `mocks` in frontagent.toml: {{ mock = \"GET {backend}/*\", json = {{}} }}"
    )
}

/// `new` without those that have an excuse. `all` is everything that is wrong on that page.
pub(super) fn unexcused(context: &Context, site: &Site, mut new: Vec<Fault>, all: &[Fault]) -> Vec<Fault> {
    if new.is_empty() {
        return new;
    }
    let is_elsewhere = |fault: &Fault| {
        fault.unreachable.as_ref().is_some_and(|origin| {
            // This machine may simply be offline, which a picture or a font doesn't need to survive.
            let is_remote_asset =
                !fault.is_data_request && Url::parse(origin).is_ok_and(|url| !is_loopback(&url));
            is_remote_asset || was_known(context, site, origin)
        })
    };
    let unreachable: Vec<_> = all.iter().filter(|fault| is_elsewhere(fault)).collect();
    let lacks_data = unreachable.iter().any(|fault| fault.is_data_request);
    new.retain(|fault| match (&fault.kind, fault.rule()) {
        (Kind::Request(_), _) => !is_elsewhere(fault),
        (Kind::Blank | Kind::Stuck, _) => !lacks_data,
        (Kind::NoContent, _) => !lacks_data && !is_new_prose(context, &fault.evidence),
        (Kind::Error, _) => !lacks_data || !speaks_of_network(fault),
        (_, Some("broken-image")) => unreachable.iter().all(|request| request.evidence != fault.evidence),
        (_, Some("stray-value")) => !is_authored(&fault.evidence, context.source_text(Side::Tree)),
        (_, Some("key-like")) => is_translation_key(&fault.evidence, context.source_text(Side::Tree)),
        _ => true,
    });
    // A broken image's request says the same again.
    let images: Vec<_> = new
        .iter()
        .filter(|fault| fault.rule() == Some("broken-image"))
        .map(|fault| fault.evidence.clone())
        .collect();
    new.retain(|fault| !matches!(fault.kind, Kind::Request(_)) || !images.contains(&fault.evidence));
    new
}

/// Whether the change wrote these words of failure as plain text, as on a help page, and not for when something fails.
fn is_new_prose(context: &Context, words: &str) -> bool {
    static HANDLING: LazyLock<Regex> = LazyLock::new(|| {
        let signs = [
            r"\bcatch\b",
            r"\b(is|has|on|set)Error\b",
            r#"([eE]rror|[fF]ailed)['"]? ?(&&|\?|\))"#,
            r#"(if="|#if )[\w.$]*[eE]rror"#,
            r#"\bif ?(\(|=")?!"#,
            r"\w\.ok\b",
        ];
        Regex::new(&signs.join("|")).expect("valid")
    });
    let words = comparable(words);
    let change = &context.change;
    let times_in = |text: &str| comparable(text).matches(&words).count();
    !words.is_empty()
        && change.files.iter().any(|file| {
            let now = change.tree.text(file).unwrap_or_default();
            let then = change.base.as_ref().and_then(|base| base.text(file)).unwrap_or_default();
            times_in(&now) > times_in(&then) && !HANDLING.is_match(&now)
        })
}

/// A source may spell an apostrophe as an entity, and a style may put the text in capitals.
fn comparable(text: &str) -> String {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"&#?\w+;|['’\s]").expect("valid"));
    OTHER.replace_all(text, "").to_lowercase()
}

fn speaks_of_network(fault: &Fault) -> bool {
    let message = fault.message.to_lowercase();
    NETWORK_WORDS.iter().any(|words| message.contains(words))
}

/// A page whose write was held has every reason to complain. One whose analytics or error report was held has not.
pub(super) fn excuse_held_writes(faults: &mut Vec<Fault>, requests: &[NetworkRequest]) {
    let held: Vec<_> = requests.iter().filter(|request| request.handling == Some(Handling::Held)).collect();
    let is_to_own_backend = |request: &&NetworkRequest| {
        let is_own = |url: Url| is_loopback(&url) && !url.path().starts_with("/__");
        request.destination != "ping" && Url::parse(&request.url).is_ok_and(is_own)
    };
    if held.iter().any(is_to_own_backend) {
        faults.clear();
        return;
    }
    if !held.is_empty() {
        faults.retain(|fault| !speaks_of_network(fault));
    }
    // It may have been to a hosted backend, so the app's own complaint is excused, and a slip in its code is not.
    if held.iter().any(|request| request.destination != "ping") {
        let is_slip = |fault: &Fault| {
            ["Uncaught", "TypeError", "ReferenceError", "RangeError"]
                .iter()
                .any(|name| fault.message.contains(name))
        };
        faults.retain(|fault| !matches!(fault.kind, Kind::Error | Kind::NoContent) || is_slip(fault));
    }
}

/// Whether the source spells out these words, as prose about `undefined` does. They are a stray value with its neighbours.
fn is_authored(words: &str, source: &str) -> bool {
    if words.contains(' ') && !words.starts_with("[object") && !words.starts_with("Invalid") {
        return source.contains(&single_spaced(words));
    }
    source.contains(&format!(">{words}<"))
}

/// A domain or an event's name has dots too, so the source must use it, or its start, as a key.
fn is_translation_key(text: &str, source: &str) -> bool {
    const LOOKUP: &str = r#"(\$?\bt[ce]?\(|\$_\(|translate\w*\(|useTranslations\(|getTranslations\(|i18nKey=|keypath=|keyPrefix:|Message(\(\{)? ?id[:=]) ?\{?['"`]"#;
    let finds = |pattern: String| Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(source));
    let whole = regex::escape(text);
    if finds(format!(r#"{LOOKUP}([\w-]+:)?{whole}['"`]"#)) {
        return true;
    }
    let Some((start, _)) = text.split_once(['.', ':']) else { return false };
    let ending = text.rsplit('.').next().unwrap_or_default();
    let is_address =
        ["com", "org", "net", "io", "dev", "app", "js", "ts", "json", "html", "pdf", "png"].contains(&ending);
    let start = regex::escape(start);
    let is_spelled_out = source.contains(&format!(">{text}<"));
    let translates = finds(LOOKUP.to_owned());
    !is_address
        && !is_spelled_out
        && (finds(format!(r#"{LOOKUP}([\w-]+:)?{start}[.:'"]"#))
            || translates && finds(format!(r#""{start}": ?\{{"#)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_held_write_to_the_apps_own_backend_excuses_a_crash() {
        for (url, destination, left) in [
            ("http://localhost:1/api/cart", "", 0),
            ("http://localhost:1/api/clicks", "ping", 2),
            ("https://errors.example/envelope", "", 1),
        ] {
            let request = NetworkRequest {
                url: url.to_owned(),
                destination: destination.to_owned(),
                handling: Some(Handling::Held),
                ..NetworkRequest::default()
            };
            let mut faults = ["Uncaught TypeError: a is null", "Failed to fetch", "Could not follow"]
                .map(|text| Fault::new(Kind::Error, text))
                .to_vec();
            excuse_held_writes(&mut faults, &[request]);
            assert_eq!(faults.len(), left, "{url}");
        }
    }

    #[test]
    fn words_that_the_source_spells_out_were_meant() {
        let source =
            "'Terms left undefined here' <td>NaN</td> if (name === undefined) return `Hello, ${name}`";
        for (words, is_meant) in
            [("left undefined here", true), ("NaN", true), ("Hello, undefined", false), ("undefined", false)]
        {
            assert_eq!(is_authored(words, source), is_meant, "{words}");
        }
    }

    #[test]
    fn only_what_the_source_looks_up_is_a_translation_key() {
        let source = r#"t(`state.${status}`) t('save_all') useTranslations('Cart') { "nav": { "home": "Home" } } emit('user.created')"#;
        for (text, is_key) in [
            ("state.open", true),
            ("save_all", true),
            ("Cart.title", true),
            ("nav.missing", true),
            ("user.created", false),
            ("nav.io", false),
            ("first_name", false),
        ] {
            assert_eq!(is_translation_key(text, source), is_key, "{text}");
        }
    }
}
