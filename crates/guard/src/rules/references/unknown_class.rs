//! `unknown-class`: a class that looks like one of Tailwind's, and for which nothing makes CSS.

use oxc::span::Span;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::rules::Subject;
use crate::tailwind::{Advice, Class, Fault, Tailwind};

/// These have utilities of their own, which Sass or a compiler makes.
const OTHER_FRAMEWORKS: [&str; 6] =
    ["bootstrap", "bulma", "primeflex", "quasar", "vuetify", "foundation-sites"];

/// Other sites read these classes of microformats, which need no CSS.
const MICROFORMATS: &str = "h-card h-entry h-feed h-event h-cite h-adr h-geo h-review h-recipe h-product h-item h-resume \
    p-name p-summary p-author p-category p-note p-org p-location p-locality p-content";

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, .. } = subject;
    let references = &module.references;
    if references.classes.is_empty() && references.class_starts.is_empty() {
        return Vec::new();
    }
    let Some(tailwind) = guard.tailwind(&subject.scope) else { return Vec::new() };
    let mut findings = Vec::new();
    for span in &references.classes {
        findings.extend(check_class(subject, &tailwind, *span));
    }
    for span in &references.class_starts {
        let start = span.source_text(&module.source);
        if !tailwind.has_safelist
            && tailwind.starts_utility(start)
            && !guard.definitions().classes.has_start(start)
        {
            let message =
                format!("Tailwind can't see a class that is built from `{start}` and a computed piece");
            let finding = Finding::reference(Rule::UnknownClass, *span, message);
            findings.push(finding.help("choose among whole classes, as in `{ red: 'bg-red-500' }[tone]`"));
        }
    }
    findings
}

fn check_class(subject: &Subject, tailwind: &Tailwind, span: Span) -> Option<Finding> {
    let text = span.source_text(&subject.module.source);
    let class = tailwind.parse(text)?;
    tailwind.fault_in(&class)?;
    let is_microformat = MICROFORMATS.split(' ').any(|name| name == text);
    if is_microformat || !tailwind.looks_like_utility(&class) && class.variants.is_empty() {
        return None;
    }
    tailwind.read_plugins(subject.guard);
    let fault = tailwind.fault_in(&class)?;
    if matches!(fault, Fault::Utility) && !tailwind.looks_like_utility(&class)
        || is_defined(subject, tailwind, text, &class, &fault)
    {
        return None;
    }

    let finding = |message: String| Finding::reference(Rule::UnknownClass, span, message);
    let makes_no_css = || finding(format!("`{text}` makes no CSS")).pending();
    if !subject.has_time_to_help() {
        return Some(makes_no_css());
    }
    Some(match fault {
        Fault::Variant(variant) => makes_no_css()
            .help(format!("there is no variant `{variant}`; {}", tailwind.advice_on_variant(variant))),
        Fault::Utility
            if subject.guard.definitions().classes.may_have(class.utility) && !class.variants.is_empty() =>
        {
            makes_no_css().help(format!(
                "only a class that is defined with `@utility {}` takes variants",
                class.utility
            ))
        }
        Fault::Utility => match tailwind.advice_on_utility(&class) {
            Advice::Rename(old) => finding(format!("`{text}` makes no CSS"))
                .help(format!("Tailwind 3 calls it `{old}`"))
                .fix(span, old),
            Advice::OtherVersion(help) => {
                finding(format!("`{text}` makes no CSS")).help(format!("Tailwind 4 has dropped it; {help}"))
            }
            Advice::Guess(help) => Finding { help, ..makes_no_css() },
        },
    })
}

fn is_defined(subject: &Subject, tailwind: &Tailwind, text: &str, class: &Class, fault: &Fault) -> bool {
    let definitions = subject.guard.definitions();
    if definitions.classes.has_whole(text) || class.variants.is_empty() && definitions.may_have_class(text) {
        return true;
    }
    if class.variants.is_empty() {
        let is_marked = text.starts_with('!') || text.ends_with('!');
        let may_be_foreign = definitions.has_unread_styles || subject.scope.declares_any(&OTHER_FRAMEWORKS);
        return may_be_foreign && !is_marked || is_marked && definitions.may_have_class(class.utility);
    }
    // Version 3 gives variants to the classes of a `@layer`.
    matches!(fault, Fault::Utility) && !tailwind.is_version_4() && definitions.may_have_class(class.utility)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::Guard;
    use crate::fixture::{judge, with_tailwind};

    fn page(classes: &str) -> String {
        format!("export const A = () => <p className=\"{classes}\" />")
    }

    /// Each wrong class comes with a part of its diagnostic.
    #[track_caller]
    fn check(project: &Project, right: &str, wrong: &[(&str, &str)]) {
        let (classes, expected): (Vec<_>, Vec<_>) = wrong.iter().copied().unzip();
        judge(
            project,
            &[("right.tsx", &page(right), &[]), ("wrong.tsx", &page(&classes.join(" ")), &expected)],
        );
    }

    #[test]
    fn version_4_has_its_theme_and_the_projects_own_css() {
        let project = with_tailwind(4);
        project.write(
            "app.css",
            "@import 'tailwindcss';\n@import './more.css';\n@theme { --color-brand: red; --breakpoint-wide: 90rem; --radius-*: initial }
@utility tab-* { tab-size: --value(integer) }\n@custom-variant night (&:is(.night *));\n.text-lead, .card { top: 0 }",
        );
        project.write("more.css", "@utility flex-center { display: flex }");
        check(
            &project,
            "bg-brand/50 wide:night:group-hover/a:-mt-13 w-1/3 p-(--a,1px) [&>p]:grow font-bold! text-lead tab-4 md:flex-center \
             @md:grid-cols-[1fr_auto] group peer/b ticket-row content-wrapper top-bar my-account row-2 i-mdi:home text-field--wide \
             text-wrapper flex-item animate-on-scroll h-card p-name",
            &[
                ("bg-primary", "add `--color-primary` to `@theme`, or use one of `bg-brand`"),
                ("hover:text-slate-550", "did you mean `hover:text-slate-500`?"),
                ("bg-opacity-50", "`bg-black/50`"),
                ("xs:flex", "there is no variant `xs`"),
                ("hovr:flex", "did you mean `hover:`?"),
                ("items-centre", "did you mean `items-center`?"),
                ("rounded-lg", "makes no CSS"),
                ("md:card", "`@utility card`"),
                ("-p-2", "makes no CSS"),
                ("p-1.3", "makes no CSS"),
            ],
        );
    }

    #[test]
    fn version_3_has_its_config_with_what_that_imports() {
        let project = with_tailwind(3);
        project.write("theme.json", r#"{ "primary": { "DEFAULT": "red", "soft": "pink" } }"#);
        project.write("preset.js", "export default { theme: { extend: { spacing: { 18: '4.5rem' } } } }");
        project.write(
            "tailwind.config.js",
            "import preset from './preset'\nconst colors = require('tailwindcss/colors')\nconst own = require('./theme.json')
const shades = () => ({})
export default { presets: [preset], theme: { screens: { tablet: '640px' }, extend: { colors: { ...own, night: colors.slate, odd: shades() } } } }",
        );
        check(
            &project,
            "tablet:bg-primary text-primary-soft/50 border-night-900 bg-odd-7 -mt-18 w-18 !flex bg-opacity-50 data-[a=b]:grow max-w-screen-tablet",
            &[
                ("md:flex", "the breakpoints are `tablet`"),
                ("bg-primary-500", "makes no CSS"),
                ("w-13", "`w-[3.25rem]`"),
                ("shadow-xs", "Tailwind 3 calls it `shadow-sm`"),
                ("data-open:flex", "`data-[open]:`"),
                ("bg-black/33", "`bg-black/[0.33]`"),
            ],
        );
    }

    #[test]
    fn only_a_rename_between_versions_is_fixed_and_only_what_no_other_file_can_mend_is_refused_at_once() {
        let project = with_tailwind(3);
        project.write("tailwind.config.js", "module.exports = {}");
        let mut guard = Guard::new(project.root(), Default::default());
        let review = guard.review(
            "a.tsx",
            &page("md:shadow-xs font-bold! w-(--a,1px) bg-linear-to-r bg-primary"),
            &[],
        );
        assert_eq!(
            review.content,
            page("md:shadow-sm !font-bold w-[var(--a,1px)] bg-gradient-to-r bg-primary")
        );
        assert_eq!((review.errors.len(), review.pending.len()), (0, 1));
        let built = guard.review("a.tsx", "export const A = ({ a }) => <p className={`bg-${a}-500`} />", &[]);
        assert_eq!(built.errors.len(), 1);
    }

    #[test]
    fn a_plugin_adds_what_its_code_names_and_one_that_is_missing_may_add_anything() {
        let project = with_tailwind(4);
        let code = "module.exports = ({ addUtilities, matchUtilities }) => { addUtilities({ '.animate-in': {} }); matchUtilities({ 'text-stroke': {} }) }";
        project.install("motion", "", &[("index.js", code)]);
        project.write("app.css", "@import 'tailwindcss';\n@plugin 'motion';");
        check(&project, "animate-in md:text-stroke-2", &[("animate-out", "makes no CSS")]);
        project.write("app.css", "@import 'tailwindcss';\n@plugin 'absent';");
        check(&project, "animate-out bg-primary", &[]);
    }

    #[test]
    fn a_class_without_the_projects_prefix_is_the_authors_own() {
        let project = with_tailwind(4);
        project.write("app.css", "@import 'tailwindcss' prefix(tw);");
        check(&project, "tw:md:flex bg-primary", &[("tw:bg-primary", "makes no CSS")]);
        let project = with_tailwind(3);
        project.write("tailwind.config.js", "module.exports = { prefix: 'tw-' }");
        check(&project, "md:-tw-mt-2 bg-primary", &[("tw-bg-primary", "makes no CSS")]);
    }

    #[test]
    fn classes_are_found_wherever_they_are_written() {
        let project = with_tailwind(4);
        let helpers = "const cn = String, cva = String, tone = 'a', TONE = { a: 'bg-a1' }
export const A = () => <p className={cn('bg-a2', tone === 'bg-no' && 'bg-a3', { 'bg-a4': tone }, [TONE[tone]], `p-2 ${tone ? 'bg-a5' : ''}`)} />
export const B = cva('bg-a6', { variants: { 'bg-no': { 'bg-no': 'bg-a7' } }, defaultVariants: { a: 'bg-no' } })
export const C = () => <p className={'text-' + tone} id={`row-${tone}`} wrapperClassName={`row-${tone} ${tone}-500`} />";
        let vue = "<template><p class=\"bg-a1\" :class=\"{ 'bg-a2': $attrs.a > 1 }\" /><!-- <p class=\"bg-no\"> --></template>\n<style>p { @apply bg-a3 }</style>";
        let svelte = "<script>let on</script><p onclick={() => on > 1} class=\"bg-a1 {on ? 'bg-a2' : ''} text-{on}\" class:bg-a3={on}></p>";
        judge(
            &project,
            &[
                ("app.css", "@import 'tailwindcss';\np { @apply flex bg-a1; }", &["`bg-a1`"]),
                ("a.tsx", helpers, &["a1", "a2", "a3", "a4", "a5", "a6", "a7", "built from `text-`"]),
                ("A.vue", vue, &["a1", "a2", "a3"]),
                ("A.svelte", svelte, &["a1", "a2", "built from `text-`", "a3"]),
                (
                    "A.astro",
                    "---\nconst on = 1\n---\n<p class=\"bg-a1\" class:list={[on && 'bg-a2']} />",
                    &["a1", "a2"],
                ),
                ("index.html", "<body class='bg-a1'>", &["a1"]),
                ("a.test.tsx", &page("bg-no"), &[]),
            ],
        );
    }
}
