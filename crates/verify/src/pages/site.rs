//! The app as one server serves it, and how its paths become URLs.

use std::sync::{Arc, LazyLock};

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::survey::StorageState;
use frontagent_workspace::shell::log_of;
use regex::Regex;
use url::{Host, Position, Url};

use crate::Locator;
use crate::places::Side;

#[derive(Clone)]
pub(super) struct Site {
    pub(super) side: Side,
    /// Where the app's paths start. It ends with a slash.
    pub(super) url: Url,
    /// Its router keeps the path after a `#`.
    pub(super) is_hash: bool,
    /// It knows the folder that the app is served from.
    pub(super) locator: Locator,
    /// What each visit starts with.
    pub(super) storage: StorageState,
    /// Why the steps of `sign_in` don't hold here.
    pub(super) sign_in_failure: Option<String>,
    /// The shell and the id of its command, unless the server is someone else's.
    pub(super) process: Option<(Arc<Servers>, String)>,
}

impl Site {
    pub(super) fn url_of(&self, path: &str) -> Url {
        let relative = path.strip_prefix(self.url.path()).unwrap_or(path).trim_start_matches('/');
        let is_file = relative.split(['?', '#']).next().is_some_and(|name| name.ends_with(".html"));
        let hash = if self.is_hash && !is_file && !relative.starts_with('#') { "#/" } else { "" };
        self.url.join(&format!("./{hash}{relative}")).unwrap_or_else(|_| self.url.clone())
    }

    /// The app's path for a URL, with its query. `None` if it is no part of the app.
    pub(super) fn path_of(&self, url: &str) -> Option<String> {
        let url = Url::parse(url).ok().filter(|url| url.origin() == self.url.origin())?;
        let inside = url[Position::BeforePath..Position::AfterQuery]
            .strip_prefix(self.url.path().trim_end_matches('/'))?;
        match url.fragment() {
            Some(route) if self.is_hash && route.starts_with('/') => Some(route.to_owned()),
            _ if inside.is_empty() || inside.starts_with('?') => Some(format!("/{inside}")),
            _ if inside.starts_with('/') => Some(inside.to_owned()),
            _ => None,
        }
    }

    /// `storage` for this server, though it was saved from one at another port of this machine.
    pub(super) fn adopt(&mut self, mut storage: StorageState) {
        let is_local = |host: &str| Url::parse(host).is_ok_and(|url| is_loopback(&url));
        for cookie in
            storage.cookies.iter_mut().filter(|cookie| is_local(&format!("http://{}", cookie.domain)))
        {
            cookie.domain = self.url.host_str().unwrap_or_default().to_owned();
        }
        if let Some(own) = storage.origins.iter_mut().find(|stored| is_local(&stored.origin)) {
            own.origin = self.url.origin().ascii_serialization();
        }
        self.storage = storage;
    }

    pub(super) fn is_signed_in(&self) -> bool {
        !self.storage.cookies.is_empty() || !self.storage.origins.is_empty()
    }

    /// All that the server has printed.
    pub(super) async fn log(&self) -> String {
        match &self.process {
            Some((servers, id)) => log_of(servers, id).await,
            None => String::new(),
        }
    }

    /// `text` without what differs from one server to the next: its address, its folder and its cache keys.
    pub(super) fn without_address(&self, text: &str) -> String {
        static CACHE_KEY: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[?&][tv]=[0-9a-f]+|webpack-internal:///\([^)]*\)/\./").expect("valid")
        });
        let text = self.locator.shorten_paths(&text.replace(&self.url.origin().ascii_serialization(), ""));
        CACHE_KEY.replace_all(&text, "").into_owned()
    }
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Without its query and its closing slash.
pub(super) fn bare(path: &str) -> &str {
    let path = path.split(['?', '#']).next().unwrap_or(path).trim_end_matches('/');
    if path.is_empty() { "/" } else { path }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::pages) fn site(url: &str, is_hash: bool) -> Site {
        Site {
            side: Side::Tree,
            url: Url::parse(url).unwrap(),
            is_hash,
            locator: Locator::new("/app".as_ref()),
            storage: StorageState::default(),
            sign_in_failure: None,
            process: None,
        }
    }

    #[test]
    fn a_path_becomes_a_url_and_comes_back_under_a_base_path_or_a_hash() {
        for (base, is_hash, url) in [
            ("http://localhost:1/", false, "http://localhost:1/cart?a=1"),
            ("http://localhost:1/shop/", false, "http://localhost:1/shop/cart?a=1"),
            ("http://localhost:1/shop/", true, "http://localhost:1/shop/#/cart?a=1"),
        ] {
            let site = site(base, is_hash);
            assert_eq!(site.url_of("/cart?a=1").as_str(), url);
            assert_eq!(site.path_of(url).unwrap(), "/cart?a=1");
            assert_eq!(site.url_of("//other.test/").origin(), site.url.origin());
        }
        let shop = site("http://localhost:1/shop/", false);
        assert_eq!(
            [shop.path_of("http://localhost:1/shopping"), shop.path_of("http://localhost:2/shop/")],
            [None, None]
        );
    }
}
