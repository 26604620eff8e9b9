//! Pages that the base lacks, and those that only seem to be such.

use frontagent_testkit::assert_has;

use super::*;

#[test]
fn the_page_that_every_unknown_path_leads_to_is_no_new_page() {
    let leading = "`<script>location.replace('/home.html')</script>`";
    let server = SERVER.replace("void (response.statusCode = 404)", leading);
    let home = page("<h1>Welcome</h1><p id=a></p><script type=module src=/card.js></script>");
    let project = app(&[("serve.js", &server), ("home.html", &home), ("card.js", "a.textContent = 'Hi'")]);
    project.write("card.js", "Object.assign(a, { textContent: 'A tip', style: 'width: 2000px' })");
    assert_has(problems_at(&verify(&project).exits(1).json(), "/home.html"), "wider than the screen");
}

#[test]
fn a_new_page_behind_a_sign_in_was_never_open_to_all() {
    let missing = format!("`{}`", page("<h1>Nothing here</h1>"));
    let server = SERVER.replace("void (response.statusCode = 404)", &missing);
    let project = app(&[("serve.js", &server), ("login.html", &page("<h1>Sign in</h1>"))]);
    project.write("billing.html", page("<script>location.replace('/login.html')</script>"));
    project.write("index.html", page("<h1>Our shop</h1>"));
    let report = verify(&project).exits(0).json();
    assert_has(report["pagesNotSeen"].to_string(), "/billing.html");
}

#[test]
fn a_new_page_has_its_layouts_old_fault_and_its_own_new_one() {
    let with_search = |body: &str| page(&format!("<nav><input class=search></nav>{body}"));
    let project = app(&[("index.html", &with_search("<h1>Shop</h1>"))]);
    project.write("contact.html", with_search("<h1>Contact</h1><input class=field>"));
    let problems = problems_at(&verify(&project).exits(1).json(), "/contact.html");
    assert_has(&problems, "<input class=\"field\">");
    assert_eq!(problems.lines().count(), 1, "{problems}");
}

#[test]
fn a_new_post_fails_for_its_own_faults_and_not_for_its_templates() {
    let load = "import { error } from '@sveltejs/kit'
const posts = import.meta.glob('/src/blog/*.js', { eager: true })
export const load = ({ params }) => ({ html: posts[`/src/blog/${params.slug}.js`]?.default ?? error(404) })
";
    let template = "<script>\n  let { data } = $props()\n</script>\n<input class=comment>{@html data.html}\n";
    let project = svelte_app(&[
        ("src/routes/+page.svelte", "<h1>Shop</h1>\n"),
        ("src/routes/blog/[slug]/+page.js", load),
        ("src/routes/blog/[slug]/+page.svelte", template),
        ("src/blog/first.js", "export default '<h1>First</h1>'"),
    ]);
    let problems_of = |html: &str| {
        project.write("src/blog/hello.js", format!("export default '<h1>Hello</h1>{html}'"));
        problems_at(&verify(&project).args(&["--only", "browser"]).exits(1).json(), "/blog/hello")
    };
    assert_eq!(problems_of("<img alt=Me src=/typo.png>"), "The image /typo.png doesn't load");
    let beside_an_old_post = problems_of("<a href=/blog/first>First</a><p style=width:2000px>Wide</p>");
    assert_has(&beside_an_old_post, "wider than the screen");
    assert_eq!(beside_an_old_post.lines().count(), 1, "{beside_an_old_post}");
}

#[test]
fn a_catch_all_routes_missing_page_does_not_show_what_its_template_had() {
    let load = "import { error } from '@sveltejs/kit'
const posts = import.meta.glob('/src/posts/*.js', { eager: true })
export const load = ({ params }) => ({ html: posts[`/src/posts/${params.slug}.js`]?.default ?? error(404) })
";
    let template = "<script>\n  let { data } = $props()\n</script>\n<input class=comment>{@html data.html}\n";
    let project = svelte_app(&[
        ("src/routes/+page.svelte", "<h1>Shop</h1>\n"),
        ("src/routes/[...slug]/+page.js", load),
        ("src/routes/[...slug]/+page.svelte", template),
    ]);
    project.write("src/posts/hello.js", "export default '<h1>Hello</h1>'");
    project.write("src/routes/+page.svelte", "<h1>Shop</h1><a href=/hello>Hello</a>\n");
    let report = verify(&project).args(&["--all", "--only", "browser"]).exits(0).json();
    assert_has(report["notes"].to_string(), "this may be old: Form elements");
}

#[test]
fn a_page_is_new_though_the_bases_answer_for_it_differs_from_that_for_other_missing_pages() {
    let varying = "${path.length > 12 ? 'Try the search' : 'Try the menu'}";
    let in_dev_tools =
        format!("<h1>Nothing here</h1><footer class=TanStackRouterDevtools>{varying}</footer>");
    let in_content = format!("<h1>Page not found</h1><p>{varying}");
    for missing in [in_dev_tools, in_content] {
        let server = SERVER.replace("void (response.statusCode = 404)", &format!("`{}`", page(&missing)));
        let with_avatar = |title: &str| page(&format!("<img alt=Me src=/gone.png><h1>{title}</h1>"));
        let project = app(&[("serve.js", &server), ("index.html", &with_avatar("Shop"))]);
        project.write("news.html", with_avatar("News"));
        assert_has(verify(&project).exits(0).json()["pages"].to_string(), "the page is new");
    }
}
