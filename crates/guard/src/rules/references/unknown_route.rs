//! `unknown-route`: a link or a navigation to a path that no route has.

use super::{did_you_mean, likeliest, mostly_fail};
use crate::diagnostic::Finding;
use crate::parse::Link;
use crate::paths::{is_code, is_test};
use crate::routes::Destinations;
use crate::rules::{Subject, quoted};
use crate::{Guard, Rule};

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, .. } = subject;
    if module.references.links.is_empty() || subject.scope.folder != guard.root {
        return Vec::new();
    }
    let Some(destinations) = guard.destinations() else { return Vec::new() };
    let mut findings = Vec::new();
    for link in &module.references.links {
        if leads_somewhere(destinations, link, &module.source) || has_other_routes(guard, destinations) {
            continue;
        }
        let path = link.span.source_text(&module.source).split(['?', '#']).next().unwrap_or_default();
        let patterns: Vec<_> = destinations.patterns().collect();
        let wanted = if link.is_partial { format!("{path}:id") } else { path.to_owned() };
        let meant = if subject.has_time_to_help() { likeliest(&wanted, &patterns) } else { None };
        let help = meant
            .map_or_else(|| format!("the routes are {}", quoted(patterns.iter().copied())), did_you_mean);
        let more = if link.is_partial { "…" } else { "" };
        findings.push(
            Finding::reference(
                Rule::UnknownRoute,
                link.span,
                format!("no route has the path `{path}{more}`"),
            )
            .pending()
            .help(help),
        );
    }
    findings
}

fn leads_somewhere(destinations: &Destinations, link: &Link, source: &str) -> bool {
    destinations.may_have(link.span.source_text(source), link.is_partial)
}

fn has_other_routes(guard: &Guard, destinations: &Destinations) -> bool {
    *guard.caches.references.has_other_routes.get_or_init(|| {
        let mut outcomes = Vec::new();
        for file in guard.files().iter().filter(|file| is_code(file) && !is_test(file)) {
            let module = guard.module(&guard.absolute(file));
            outcomes.extend(
                module
                    .references
                    .links
                    .iter()
                    .map(|link| leads_somewhere(destinations, link, &module.source)),
            );
        }
        mostly_fail(outcomes.into_iter())
    })
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    const ROUTER: &str = "export const routes = [{ path: '/', element: <p />, children: [
  { path: 'tickets/:id', element: <p /> }, { path: 'legal/terms', element: <p /> }, { path: '*', element: <p /> }] }]";

    fn using_react_router(code: &str) -> String {
        format!(
            "import {{ Link, useNavigate }} from 'react-router'\nexport function A({{ id }}) {{ const go = useNavigate(); return [{code}] }}"
        )
    }

    #[test]
    fn a_path_must_have_a_route_other_than_the_one_for_missing_pages() {
        let right = "<Link to='/tickets/7?a#b' />, <Link to={`/tickets/${id}`} />, <Link to='/legal/terms/' />, <Link to='..' />, \
            <a href='/auth/sso' />, go(`/legal/t${id}`), go(`/${id}`), go(-1), go('/report.pdf')";
        let wrong =
            "<Link to='/terms' />, go(`/ticket/${id}`), <Link to={{ pathname: id ? '/' : '/nowhere' }} />";
        judge(
            &Project::declaring(&["react-router"]),
            &[
                ("router.tsx", ROUTER, &[]),
                ("pages/Terms.tsx", "", &[]),
                ("right.tsx", &using_react_router(right), &[]),
                (
                    "wrong.tsx",
                    &using_react_router(wrong),
                    &[
                        "did you mean `/legal/terms`?",
                        "`/ticket/…`; did you mean `/tickets/:id`?",
                        "the routes are `/legal/terms`",
                    ],
                ),
            ],
        );
    }

    #[test]
    fn an_app_with_a_computed_route_may_have_any() {
        let router = format!("{ROUTER}\nexport const more = (path) => ({{ path, element: <p /> }})");
        let page = using_react_router("<Link to='/any' />");
        judge(&Project::declaring(&["react-router"]), &[("router.tsx", &router, &[]), ("a.tsx", &page, &[])]);
    }

    #[test]
    fn next_has_its_pages_handlers_redirects_and_languages() {
        let links = "import Link from 'next/link'\nimport { redirect } from 'next/navigation'
export const a = [<Link href='/shop' />, <Link href='/de/shop' />, <Link href='/feed' />, <Link href='/old/7' />, <Link href='/docs/a/b' />,
redirect('/shop/cart'), redirect('/store')]";
        judge(
            &Project::declaring(&["next"]),
            &[
                (
                    "next.config.js",
                    "export default { redirects: () => [{ source: '/old/:id', destination: '/' }] }",
                    &[],
                ),
                ("app/[locale]/shop/page.tsx", "", &[]),
                ("app/[locale]/page.tsx", "", &[]),
                ("app/docs/[...slug]/page.tsx", "", &[]),
                ("app/feed/route.ts", "", &[]),
                ("a.tsx", links, &["unknown-route@4", "`/store`"]),
            ],
        );
    }

    #[test]
    fn templates_have_links_too() {
        let vue = "<template><router-link to=\"/a\" /><RouterLink :to=\"{ path: '/b' }\" @click=\"$router.push('/c')\" /></template>";
        let router = "export default [{ path: '/a', component: {} }]";
        judge(
            &Project::declaring(&["vue-router"]),
            &[("r.ts", router, &[]), ("A.vue", vue, &["`/b`", "`/c`"])],
        );
        let svelte = "<script>let id</script><a href=\"/a/{id}\">A</a><a href=\"/b\">B</a>";
        judge(
            &Project::declaring(&["@sveltejs/kit"]),
            &[("src/routes/a/[id]/+page.svelte", svelte, &["`/b`"])],
        );
    }

    #[test]
    fn a_link_may_leave_the_router_or_lead_to_the_host() {
        let page = using_react_router(
            "<Link to='/logout' reloadDocument />, <Link to='/auth/github' />, <Link to='/blog/a' />",
        );
        let host = r#"{ "rewrites": [{ "source": "/blog/:post" }] }"#;
        judge(
            &Project::declaring(&["react-router"]),
            &[("router.tsx", ROUTER, &[]), ("vercel.json", host, &[]), ("a.tsx", &page, &[])],
        );
        let svelte =
            "<a href=/out rel=external>A</a><a href=/out data-sveltekit-reload>B</a><a href=/@me>C</a>";
        judge(&Project::declaring(&["@sveltejs/kit"]), &[("src/routes/@[user]/+page.svelte", svelte, &[])]);
    }
}
