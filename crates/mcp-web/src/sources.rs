//! Stack frames, from the code as it was served to the files as they were written.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Instant;

use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::web::ConsoleMessage;
use percent_encoding::percent_decode_str;
use regex::Regex;
use sourcemap::DecodedMap;
use url::Url;

use crate::access::Access;
use crate::limits::{MAPPING_TIMEOUT, MAX_SOURCE_MAP_BYTES, MAX_SOURCE_MAPS, SOURCE_MAP_TIMEOUT};

struct Map {
    decoded: DecodedMap,
    /// What its sources are relative to.
    url: Url,
    bytes: usize,
}

pub(crate) struct Sources {
    access: Arc<Access>,
    client: OnceLock<Option<reqwest::Client>>,
    /// Like the browser, it takes any certificate from this machine.
    loopback_client: OnceLock<Option<reqwest::Client>>,
    /// By the script's URL.
    maps: Mutex<HashMap<Url, Option<Arc<Map>>>>,
}

impl Sources {
    pub(crate) fn new(access: Arc<Access>) -> Self {
        Self { access, client: OnceLock::new(), loopback_client: OnceLock::new(), maps: Mutex::default() }
    }

    /// After a reload, the same URL may serve other code.
    pub(crate) fn forget(&self) {
        locked(&self.maps).clear();
    }

    pub(crate) async fn mapped(&self, mut messages: Vec<ConsoleMessage>) -> Vec<ConsoleMessage> {
        self.map_frames(messages.iter_mut().flat_map(|message| &mut message.stack).collect()).await;
        messages
    }

    pub(crate) async fn map_frames(&self, frames: Vec<&mut String>) {
        let deadline = Instant::now() + MAPPING_TIMEOUT;
        for frame in frames {
            if let Some(source) = self.source_of(frame, deadline).await {
                *frame = source;
            }
        }
    }

    /// Returns the name and the text of the root's own file at this path or URL.
    pub(crate) async fn read_own_file(&self, place: &str) -> Option<(String, String)> {
        let mut name = self.relative(place);
        // A server in a container, or in a copy of the project, has the same files under another root.
        while let Some(rest) = name.strip_prefix('/') {
            name = match rest.find('/') {
                Some(at) if !self.access.root.as_ref()?.join(rest).is_file() => rest[at..].to_owned(),
                _ => rest.to_owned(),
            };
        }
        // What a bundler has written into the root is read through its source map.
        if name.starts_with(['.', '_']) {
            return None;
        }
        let url = Url::from_file_path(self.access.inside(Path::new(&name)).ok()?).ok()?;
        Some((name, String::from_utf8(self.fetch(&url).await?).ok()?))
    }

    /// Takes a path or a URL, and drops its origin, its query and the root.
    pub(crate) fn relative(&self, place: &str) -> String {
        let place = place.split('?').next().unwrap_or_default();
        match Url::from_file_path(place).ok().or_else(|| Url::parse(place).ok().filter(Url::has_host)) {
            Some(url) => self.file_name(&url),
            None => place.to_owned(),
        }
    }

    /// Returns the file and line that a stylesheet's map gives for the line and column that `find` picks in its text.
    pub(crate) async fn place_in_served(
        &self,
        sheet: &str,
        find: impl Fn(&str) -> Option<(usize, usize)>,
    ) -> Option<String> {
        let url = Url::parse(sheet).ok()?;
        let text = tokio::time::timeout(SOURCE_MAP_TIMEOUT, self.fetch(&url)).await.ok()??;
        let (line, column) = find(&String::from_utf8_lossy(&text))?;
        match self.source_of(&format!("{url}:{line}:{column}"), Instant::now() + MAPPING_TIMEOUT).await {
            Some(frame) => Some(frame.rsplit_once(':')?.0.to_owned()),
            None => Some(format!("{}:{line}", self.file_name(&url))),
        }
    }

    async fn source_of(&self, frame: &str, deadline: Instant) -> Option<String> {
        let mut parts = frame.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse::<u32>().ok()?, parts.next()?.parse::<u32>().ok()?);
        // The maps of packages are large, and their lines are not the user's to mend.
        let script = Url::parse(parts.next()?).ok().filter(|url| !url.path().contains("node_modules"))?;
        let Some(map) = self.map_of(&script, deadline).await else {
            return (script.scheme() == "file")
                .then(|| format!("{}:{line}:{column}", self.file_name(&script)));
        };
        let token = map.decoded.lookup_token(line.checked_sub(1)?, column.saturating_sub(1))?;
        let file = self.file_name(&map.url.join(token.get_source()?).ok()?);
        let line = token.get_src_line() as usize + 1 + self.lines_before_astro_script(&script, &file).await;
        Some(format!("{file}:{line}:{}", token.get_src_col() + 1))
    }

    /// Astro serves each `<script>` of a component alone, with a map that starts at the script's own first line.
    async fn lines_before_astro_script(&self, script: &Url, file: &str) -> usize {
        let query = script.query().unwrap_or_default();
        let Some(rest) = query.strip_prefix("astro&type=script&index=") else { return 0 };
        let Some((_, text)) = self.read_own_file(file).await else { return 0 };
        let index = rest.split('&').next().and_then(|number| number.parse().ok());
        lines_before_script(&text, index.unwrap_or_default()).unwrap_or_default()
    }

    async fn map_of(&self, script: &Url, deadline: Instant) -> Option<Arc<Map>> {
        if let Some(known) = locked(&self.maps).get(script) {
            return known.clone();
        }
        if Instant::now() > deadline {
            return None;
        }
        let map = tokio::time::timeout(SOURCE_MAP_TIMEOUT, self.fetch_map(script))
            .await
            .ok()
            .flatten()
            .map(Arc::new);
        let mut maps = locked(&self.maps);
        let bytes: usize = maps.values().chain([&map]).flatten().map(|map| map.bytes).sum();
        if maps.len() == MAX_SOURCE_MAPS || bytes > MAX_SOURCE_MAP_BYTES {
            maps.clear();
        }
        maps.insert(script.clone(), map.clone());
        map
    }

    async fn fetch_map(&self, script: &Url) -> Option<Map> {
        let code = String::from_utf8(self.fetch(script).await?).ok()?;
        let (_, reference) = code.rsplit_once("# sourceMappingURL=")?;
        let reference = reference.split_whitespace().next()?.trim_end_matches("*/");
        if let Some((_, base64)) = reference.strip_prefix("data:").and_then(|data| data.split_once("base64,"))
        {
            let decoded =
                sourcemap::decode_data_url(&format!("data:application/json;base64,{base64}")).ok()?;
            return Some(Map { decoded, url: script.clone(), bytes: base64.len() });
        }
        // A script must not be able to send this process to an address of its choice.
        let beside = |url: &Url| {
            url.origin() == script.origin() || [url, script].iter().all(|it| it.scheme() == "file")
        };
        let url = script.join(reference).ok().filter(beside)?;
        let json = self.fetch(&url).await?;
        Some(Map { decoded: sourcemap::decode_slice(&json).ok()?, url, bytes: json.len() })
    }

    async fn fetch(&self, url: &Url) -> Option<Vec<u8>> {
        self.access.check(url.as_str()).ok()?;
        if url.scheme() == "file" {
            let path = url.to_file_path().ok()?;
            path.metadata()
                .ok()
                .filter(|file| file.is_file() && file.len() <= MAX_SOURCE_MAP_BYTES as u64)?;
            return tokio::fs::read(path).await.ok();
        }
        let is_loopback = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let build = || {
            let builder = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
            builder.tls_danger_accept_invalid_certs(is_loopback).build().ok()
        };
        let client = if is_loopback { &self.loopback_client } else { &self.client };
        // A frame may name the page itself, and asking for that again could repeat what it did.
        let is_script = url.path().rsplit_once('.').is_some_and(|(_, ending)| {
            !ending.contains(['/']) && !ending.starts_with("htm") && ending != "php"
        });
        let request = client.get_or_init(build).as_ref().filter(|_| is_script)?.get(url.clone());
        let (mut response, mut bytes) = (request.send().await.ok()?.error_for_status().ok()?, Vec::new());
        while let Some(chunk) = response.chunk().await.ok()? {
            bytes.extend(chunk);
            (bytes.len() <= MAX_SOURCE_MAP_BYTES).then_some(())?;
        }
        Some(bytes)
    }

    /// Without what Vite, webpack and Turbopack put before it, and relative to the root if it is inside.
    fn file_name(&self, source: &Url) -> String {
        let path = percent_decode_str(source.path()).decode_utf8_lossy();
        let path = path.trim_start_matches("/@fs").trim_start_matches("/[project]");
        let root = self.access.root.as_ref().map(|root| format!("{}/", root.display()));
        match root.and_then(|root| path.strip_prefix(&root)) {
            Some(inside) => inside,
            None if source.scheme() == "file" || source.path().starts_with("/@fs") => path,
            None => path.trim_start_matches('/'),
        }
        .to_owned()
    }
}

/// One message, with the first place on its stack that is the project's own.
pub(crate) fn described(message: &ConsoleMessage) -> String {
    let own = message.stack.iter().find(|frame| !frame.contains("node_modules"));
    let place = own.or(message.stack.first()).map(|frame| format!(" ({frame})")).unwrap_or_default();
    let times = if message.times > 1 { format!(" ×{}", message.times) } else { String::new() };
    format!("{}: {}{place}{times}", format!("{:?}", message.level).to_lowercase(), message.text)
}

/// Astro bundles only a script that has no attribute but `src`, and trims its text.
fn lines_before_script(component: &str, index: usize) -> Option<usize> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<script(\s+src=\S+?)?\s*/?>\s*").expect("valid"));
    let tag = TAG.find_iter(component).nth(index)?;
    Some(component[..tag.end()].matches('\n').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_scripts_that_astro_bundles_are_counted() {
        let component =
            "<script is:inline>a</script>\n<script src='./b.ts'></script>\n<script>\n\n  c\n</script>";
        assert_eq!(lines_before_script(component, 1), Some(4));
        assert_eq!(lines_before_script(component, 2), None);
    }
}
