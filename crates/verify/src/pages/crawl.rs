//! Choosing the pages that a change can reach, and visiting them on the tree.
//!
//! Each shard finds all the pages, as it opens those of the others for their links. It judges only its own.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use frontagent_guard::{Reach, Route};
use frontagent_mcp_kit::survey::Depth;
use regex::Regex;

use super::explore::TriedOpeners;
use super::site::{Site, bare};
use super::sites::Tour;
use super::views::{Views, visit_despite_cold_start};
use super::visit::{Plan, View, Visit, Visitor};
use crate::UnseenPage;
use crate::limits::{MAX_EXAMPLES, MAX_PAGES, MAX_SCOUTED_PAGES};

/// The last segment of a path that no route has.
pub(super) const NO_SUCH_PAGE: &str = "no-such-page";
const NO_EXAMPLE: &str = "no link leads to one; add an example to `routes`";

/// One page, with a visit for each view.
pub(super) struct Page {
    pub(super) path: String,
    pub(super) visits: Vec<(Plan, Visit)>,
}

impl Page {
    pub(super) fn first(&self) -> &Visit {
        &self.visits[0].1
    }
}

pub(super) struct Crawl<'a> {
    tour: Tour<'a>,
    site: &'a Site,
    reach: &'a Reach,
    /// The paths that have been queued, without their queries.
    known: HashSet<String>,
    /// How many pages have been queued of each route, or of each shape of path.
    examples: BTreeMap<String, usize>,
    queue: Vec<String>,
    /// The queued pages that another shard judges.
    others_queue: Vec<String>,
    /// The links of this shard's pages that show only after a click or in another view, so no other shard knows them.
    private_links: Vec<String>,
    /// What is added from now on was found through those, and is this shard's to judge.
    takes_every_page: bool,
    pub(super) other_shards_have_a_page: bool,
    pub(super) other_shards_paths: Vec<String>,
    tried_openers: TriedOpeners,
    pub(super) pages: Vec<Page>,
    pub(super) unseen: Vec<UnseenPage>,
}

impl<'a> Crawl<'a> {
    pub(super) async fn run(tour: Tour<'a>, site: &'a Site, reach: &'a Reach) -> Self {
        let mut crawl = Self {
            tour,
            site,
            reach,
            known: HashSet::new(),
            examples: BTreeMap::new(),
            queue: Vec::new(),
            others_queue: Vec::new(),
            private_links: Vec::new(),
            takes_every_page: false,
            other_shards_have_a_page: false,
            other_shards_paths: Vec::new(),
            tried_openers: TriedOpeners::default(),
            pages: Vec::new(),
            unseen: Vec::new(),
        };
        crawl.queue_known_pages();
        crawl.visit_queued().await;
        crawl.scout().await;
        for route in crawl.without_example().into_iter().filter(|route| route.is_fallback) {
            crawl.add(&route.pattern.replace('*', NO_SUCH_PAGE));
        }
        crawl.visit_queued().await;
        let links = std::mem::take(&mut crawl.private_links);
        crawl.takes_every_page = true;
        crawl.follow(&links);
        crawl.visit_queued().await;
        for route in crawl.without_example() {
            if !route.is_fallback && crawl.is_in_shard(&route.pattern) {
                let why = NO_EXAMPLE.to_owned();
                crawl.unseen.push(UnseenPage { package: None, route: route.pattern.clone(), why });
            }
        }
        crawl
    }

    /// A family of pages is in one shard as a whole, as two jobs may meet its examples in different orders.
    fn is_in_shard(&self, family: &str) -> bool {
        let Some(shard) = self.tour.context.options.shard else { return true };
        let number = self.reached_routes().position(|route| route.pattern == family);
        shard.has(number.unwrap_or_else(|| family.bytes().map(usize::from).sum()))
    }

    fn reached_routes(&self) -> impl Iterator<Item = &'a Route> + use<'a> {
        let reach = self.reach;
        self.tour.table.routes.iter().filter(move |route| reach.includes(&route.pattern))
    }

    fn changed_files(&self) -> &'a [String] {
        let change = &self.tour.context.change;
        if change.base.is_some() { &change.files } else { &[] }
    }

    fn queue_known_pages(&mut self) {
        let Tour { context, settings, table, .. } = self.tour;
        if let Some(start) = &context.options.start_path {
            self.add(start);
        }
        if *self.reach == Reach::Everything
            || table.find("/").is_some_and(|route| self.reach.includes(&route.pattern))
        {
            self.add("/");
        }
        for route in self.reached_routes() {
            if let Some(path) = route.plain_path() {
                // A server may tell `/blog/` from `/blog`.
                self.add(if route.pattern.ends_with('/') { &route.pattern } else { &path });
            }
        }
        // A file such as `blog/hello.mdx` is likely the page of `/blog/:slug` that has changed.
        for route in self.reached_routes() {
            let Some((folder, _)) = route.pattern.rsplit_once("/:") else { continue };
            let name = folder.rsplit('/').next().unwrap_or_default();
            if name.is_empty() || folder.contains(':') {
                continue;
            }
            for file in self.changed_files() {
                let slug = slug_of(file);
                let is_page = slug != name
                    && slug
                        .chars()
                        .all(|letter| letter.is_lowercase() || letter.is_numeric() || letter == '-')
                    && table.routes.iter().all(|route| !route.files.contains(file))
                    && context.change.tree.has(file);
                if is_page
                    && (file.contains(&format!("{name}/{slug}."))
                        || file.contains(&format!("{name}/{slug}/index.")))
                {
                    self.add(&format!("{folder}/{slug}"));
                }
            }
        }
        // Nothing says which files render a path that no route is known for.
        for path in &settings.routes {
            let route = table.find(path).filter(|route| !route.is_fallback);
            if route.map_or(!self.reach.is_empty(), |route| self.reach.includes(&route.pattern)) {
                self.add(path);
            }
        }
    }

    fn add(&mut self, path: &str) {
        let is_given = self.tour.settings.routes.iter().any(|given| given == path);
        if !self.known.insert(if is_given { path } else { bare(path) }.to_owned()) {
            return;
        }
        let family = self.family_of(path);
        let is_own = self.takes_every_page || self.is_in_shard(&family);
        *self.examples.entry(family).or_default() += 1;
        let why = if self.tour.settings.skips(bare(path)) {
            "`skip_routes` names it".to_owned()
        } else if signs_out(path) && !is_given {
            "it would sign the user out".to_owned()
        } else if self.pages.len() + self.queue.len() >= MAX_PAGES {
            format!("only {MAX_PAGES} pages are visited")
        } else if is_own {
            return self.queue.push(path.to_owned());
        } else {
            return self.others_queue.push(path.to_owned());
        };
        if is_own {
            self.unseen.push(UnseenPage { package: None, route: path.to_owned(), why });
        }
    }

    /// Its route's pattern, or else its shape, in which each segment with a digit stands for any.
    fn family_of(&self, path: &str) -> String {
        if let Some(route) =
            self.tour.table.find(path).filter(|route| !route.is_fallback || path.ends_with(NO_SUCH_PAGE))
        {
            return route.pattern.clone();
        }
        let shape = |segment| {
            if str::contains(segment, |letter: char| letter.is_ascii_digit()) { ":" } else { segment }
        };
        bare(path).split('/').map(shape).collect::<Vec<_>>().join("/")
    }

    fn follow(&mut self, links: &[String]) {
        for link in links.iter().filter(|link| is_page(link)) {
            let is_reached = match self.tour.table.find(link) {
                Some(route) => self.reach.includes(&route.pattern),
                None => *self.reach == Reach::Everything,
            };
            let has_room = self.examples.get(&self.family_of(link)).is_none_or(|count| *count < MAX_EXAMPLES);
            let slug = bare(link).rsplit('/').next().unwrap_or_default();
            if is_reached && (has_room || self.changed_files().iter().any(|file| is_named_after(file, slug)))
            {
                self.add(link);
            }
        }
    }

    async fn visit_queued(&mut self) {
        while !self.queue.is_empty() || !self.others_queue.is_empty() {
            let paths = std::mem::take(&mut self.queue);
            let others = std::mem::take(&mut self.others_queue);
            // Every shard must come to the same pages, so each takes its links from the same kind of look.
            let is_shared = self.tour.context.options.shard.is_some() && !self.takes_every_page;
            if is_shared {
                let mut all = [&paths[..], &others[..]].concat();
                all.sort();
                for (path, visit) in all.iter().zip(self.glance_at(&all).await) {
                    self.other_shards_have_a_page |= others.contains(path) && is_plainly_seen(&visit, path);
                    self.follow(&visit.links);
                }
                self.other_shards_paths.extend(others);
            }
            let views =
                Views { tour: self.tour, site: self.site, known: &self.known, tried: &self.tried_openers };
            for page in views.of_each(&paths, self.pages.len()).await {
                for (_, visit) in &page.visits {
                    let links = [&visit.links[..], &visit.hidden_links[..]].concat();
                    if is_shared {
                        self.private_links.extend(links);
                    } else {
                        self.follow(&links);
                    }
                }
                self.pages.push(page);
            }
        }
    }

    /// Opens pages that are not themselves judged, for their links.
    async fn glance_at(&self, paths: &[String]) -> Vec<Visit> {
        let view = View::light(self.tour.settings.widths[0]);
        let plans: Vec<_> = paths.iter().map(|path| Plan::new(path, view, Depth::Content)).collect();
        let visit = |browser, plan| async move {
            visit_despite_cold_start(&Visitor::new(self.tour, self.site, browser), plan).await
        };
        self.tour.browsers.for_each(self.site, &plans, visit).await
    }

    fn without_example(&self) -> Vec<&'a Route> {
        self.reached_routes().filter(|route| !self.examples.contains_key(&route.pattern)).collect()
    }

    /// Looks on the pages that the change can't reach for links to routes that still have no example.
    async fn scout(&mut self) {
        let table = self.tour.table;
        let mut unvisited: Vec<_> = table
            .routes
            .iter()
            .filter_map(Route::plain_path)
            .chain(self.tour.settings.routes.clone())
            .chain(["/".to_owned()])
            .collect();
        let mut scouted = self.known.clone();
        // A catch-all route may render all of a site's content, to which the first page links.
        if self.reached_routes().any(|route| route.is_fallback) && scouted.insert("/".to_owned()) {
            self.links_from("/").await;
        }
        for _ in 0..MAX_SCOUTED_PAGES {
            let Some(wanted) = self.without_example().into_iter().find(|route| !route.is_fallback) else {
                break;
            };
            unvisited.retain(|path| {
                !scouted.contains(bare(path)) && !self.tour.settings.skips(path) && !signs_out(path)
            });
            let nearness = |path: &&String| {
                path.split('/')
                    .zip(wanted.pattern.split('/'))
                    .take_while(|(a, b)| a == b || b.starts_with(':'))
                    .count()
            };
            let Some(path) = unvisited.iter().rev().max_by_key(nearness).cloned() else { break };
            scouted.insert(bare(&path).to_owned());
            let links = self.links_from(&path).await;
            // The link may be on a page that itself has a parameter, such as an order's on a customer's.
            let leads_there = |link: &&String| {
                table.find(link).is_some_and(|route| {
                    route.plain_path().is_none() && wanted.pattern.starts_with(&route.pattern)
                })
            };
            unvisited.extend(links.iter().find(leads_there).cloned());
        }
    }

    /// Follows the links of a page that is not itself judged, and returns them.
    async fn links_from(&mut self, path: &str) -> Vec<String> {
        let visits = self.glance_at(&[path.to_owned()]).await;
        let links: Vec<_> = visits.into_iter().flat_map(|visit| visit.links).collect();
        self.follow(&links);
        links
    }
}

/// A file's name without its ending, or its folder's if it is an index.
fn slug_of(file: &str) -> &str {
    let mut names = file.rsplit('/').map(|name| name.split('.').next().unwrap_or_default());
    names.find(|name| *name != "index").unwrap_or_default()
}

/// Such as `ForgotPassword.svelte` after `forgot-password`.
fn is_named_after(file: &str, slug: &str) -> bool {
    let letters = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    letters(slug_of(file)) == letters(slug)
}

/// Whether a link leads to a page of the app, and not to a file or to its backend.
pub(super) fn is_page(link: &str) -> bool {
    let path = bare(link);
    let ending = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending);
    let is_file = ending.is_some_and(|ending| {
        ending.len() <= 4 && ending.chars().all(char::is_alphabetic) && ending != "html"
    });
    !is_file && !path.starts_with("/api/") && !path.starts_with("/_")
}

pub(super) fn signs_out(path: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(log|sign)[-_]?(out|off)\b").expect("valid"));
    NAME.is_match(bare(path))
}

/// Whether the shard that judges this page is sure to count it as seen.
fn is_plainly_seen(visit: &Visit, path: &str) -> bool {
    let is_locked = visit.needs_sign_in || visit.is_sign_in_form;
    let has_failed =
        visit.is_broken() || visit.admits_failure || visit.status.is_some_and(|status| status >= 400);
    visit.is_at(path) && !is_locked && !has_failed && !visit.shows_nothing()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_after_a_slug_in_any_letter_case() {
        for (file, is_named) in [
            ("src/auth/forgot-password.svelte", true),
            ("src/lib/ForgotPassword.svelte", true),
            ("docs/forgot_password/index.md", true),
            ("src/lib/Password.svelte", false),
        ] {
            assert_eq!(is_named_after(file, "forgot-password"), is_named, "{file}");
        }
    }
}
