//! What a page may reach: files inside the root, and the allowed origins if any are named.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use url::Url;

pub(crate) struct Access {
    pub(crate) root: Option<PathBuf>,
    pub(crate) origins: Vec<Origin>,
}

#[derive(Clone)]
pub(crate) struct Origin {
    /// Absent, like the port, for any.
    scheme: Option<String>,
    /// `*.example.com` covers its subdomains.
    host: String,
    port: Option<u16>,
}

impl Origin {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let (bare, has_scheme) = (text.trim_end_matches('/').trim_end_matches(":*"), text.contains("://"));
        // No scheme has port 80 as its default here, so a port that is given is kept.
        let url =
            Url::parse(&if has_scheme { bare.to_owned() } else { format!("any://{}", bare.to_lowercase()) });
        let url = url.ok().filter(|url| url.path().len() <= 1 && url.query().is_none() && url.has_host());
        let url = url.ok_or("an origin looks like http://localhost:5173, localhost or *.example.com")?;
        Ok(Self {
            scheme: has_scheme.then(|| url.scheme().to_owned()),
            host: url.host_str().unwrap_or_default().to_owned(),
            port: url.port_or_known_default().filter(|_| !text.ends_with(":*")),
        })
    }

    fn covers(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let is_under =
            self.host.strip_prefix('*').is_some_and(|rest| rest.starts_with('.') && host.ends_with(rest));
        (host == self.host || is_under)
            && self.scheme.as_ref().is_none_or(|scheme| scheme == url.scheme())
            && self.port.is_none_or(|port| Some(port) == url.port_or_known_default())
    }
}

impl Access {
    /// A URL as a caller gives it.
    pub(crate) fn destination(&self, given: &str) -> anyhow::Result<Url> {
        let given = given.trim();
        let is_local = ["localhost", "127.0.0.1", "[::1]"].iter().any(|host| {
            given.strip_prefix(host).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '/']))
        });
        let url = Url::parse(&if is_local { format!("http://{given}") } else { given.to_owned() }).ok();
        let url = url.filter(|url| {
            ["http", "https", "file", "data"].contains(&url.scheme()) || url.as_str() == "about:blank"
        });
        let url = url.with_context(|| {
            format!("{given} is not a URL that can be opened. Start it with http://, https:// or file://")
        })?;
        self.check(url.as_str())?;
        if let Ok(path) = url.to_file_path()
            && url.scheme() == "file"
        {
            ensure!(path.exists(), "{} doesn't exist", path.display());
        }
        Ok(url)
    }

    /// A URL that the browser is at or asks for.
    pub(crate) fn check(&self, url: &str) -> anyhow::Result<()> {
        let Ok(url) = Url::parse(url) else { return Ok(()) };
        match url.scheme() {
            "http" | "https" => ensure!(
                self.origins.is_empty() || self.origins.iter().any(|origin| origin.covers(&url)),
                "{} is not among the origins that --allow-origin names",
                url.origin().ascii_serialization()
            ),
            "file" => drop(
                self.inside(&url.to_file_path().ok().with_context(|| format!("{url} is no local file"))?)?,
            ),
            "view-source" | "filesystem" | "jar" => bail!("{url} is not a page"),
            _ => {}
        }
        Ok(())
    }

    /// The real path of a file in the root, which need not exist.
    pub(crate) fn inside(&self, path: &std::path::Path) -> anyhow::Result<PathBuf> {
        let root = self
            .root
            .as_ref()
            .context("mcp-web has no root for files. Name a folder as its first argument")?;
        let path = root.join(path);
        let real = path.ancestors().find_map(|existing| {
            let rest =
                path.strip_prefix(existing).ok().filter(|rest| rest.iter().all(|part| part != ".."))?;
            Some(existing.canonicalize().ok()?.iter().chain(rest).collect::<PathBuf>())
        });
        real.filter(|real| real.starts_with(root))
            .with_context(|| format!("{} is outside the root, {}", path.display(), root.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_covers_only_itself() {
        for (origin, url, covered) in [
            ("http://localhost:5173/", "http://localhost:5173/cart", true),
            ("http://localhost:5173", "http://localhost:5174/", false),
            ("http://localhost:*", "http://localhost:5174/", true),
            ("LOCALHOST", "https://localhost:1/", true),
            ("localhost:80", "http://localhost:81/", false),
            ("https://shop.test", "http://shop.test/", false),
            ("https://shop.test", "https://shop.test.other.test/", false),
            ("https://shop.test", "https://shop.test@other.test/", false),
            ("*.shop.test", "https://cdn.shop.test/", true),
            ("*.shop.test", "https://myshop.test/", false),
        ] {
            assert_eq!(
                Origin::parse(origin).unwrap().covers(&Url::parse(url).unwrap()),
                covered,
                "{origin} {url}"
            );
        }
        assert!(Origin::parse("https://shop.test/cart").is_err());
    }
}
