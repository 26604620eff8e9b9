//! `missing-translation`: a key that the project's messages lack.

use super::{did_you_mean, likeliest, mostly_fail};
use crate::diagnostic::Finding;
use crate::messages::Messages;
use crate::parse::KeyUse;
use crate::paths::{is_code, is_test};
use crate::rules::Subject;
use crate::{Guard, Rule};

const LIBRARIES: [&str; 8] = [
    "i18next",
    "react-i18next",
    "next-i18next",
    "vue-i18n",
    "@nuxtjs/i18n",
    "next-intl",
    "use-intl",
    "react-intl",
];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, .. } = subject;
    if module.references.keys.is_empty() || !subject.scope.declares_any(&LIBRARIES) {
        return Vec::new();
    }
    let messages = guard.messages();
    let mut missing: Vec<_> =
        module.references.keys.iter().filter(|used| !is_found(messages, used)).collect();
    if missing.is_empty() || messages.are_unknown() || has_other_messages(guard) {
        return Vec::new();
    }
    if messages.has_texts_for_keys() {
        missing.retain(|used| used.key.trim_end_matches('.').contains('.'));
    }
    missing.into_iter().map(|used| report(subject, messages, used)).collect()
}

/// i18next lets a key name its namespace, as in `cart:title`.
fn namespace_and_key(used: &KeyUse) -> (Option<&str>, &str) {
    match used.key.split_once(':') {
        Some((namespace, key)) => (Some(namespace), key),
        None => (used.namespace.as_deref(), &used.key),
    }
}

fn is_found(messages: &Messages, used: &KeyUse) -> bool {
    // A sentence is its own text, and needs no message to show right.
    let is_text = used.key.contains([' ', '\\', '[']) || !used.key.is_ascii() || used.key.is_empty();
    let (namespace, key) = namespace_and_key(used);
    is_text
        || messages.may_have(used.namespace.as_deref(), &used.key)
        || messages.may_have(namespace, &key.replace(':', "."))
}

/// An app may fetch most of its messages from a server.
fn has_other_messages(guard: &Guard) -> bool {
    *guard.caches.references.has_other_messages.get_or_init(|| {
        let mut outcomes = Vec::new();
        for file in guard.files().iter().filter(|file| is_code(file) && !is_test(file)) {
            let module = guard.module(&guard.absolute(file));
            outcomes.extend(module.references.keys.iter().map(|used| is_found(guard.messages(), used)));
        }
        mostly_fail(outcomes.into_iter())
    })
}

fn report(subject: &Subject, messages: &Messages, used: &KeyUse) -> Finding {
    let (namespace, key) = namespace_and_key(used);
    let place = namespace.map(|namespace| format!(" in `{namespace}`")).unwrap_or_default();
    let mut help = match &messages.default_language {
        Some(language) => format!("add it to the messages for `{language}`"),
        None => "add it to the messages".to_owned(),
    };
    if subject.has_time_to_help() {
        let prefix = &used.key[..used.prefix_length];
        let keys = messages.keys(namespace);
        let near: Vec<_> = keys.iter().filter_map(|known| known.strip_prefix(prefix)).collect();
        if let Some(meant) = likeliest(key.strip_prefix(prefix).unwrap_or(key), &near) {
            help = did_you_mean(meant);
        }
    }
    Finding::reference(Rule::MissingTranslation, used.span, format!("there is no message `{key}`{place}"))
        .pending()
        .help(help)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::Guard;
    use crate::fixture::judge;

    #[test]
    fn i18next_has_namespaces_prefixes_and_plurals() {
        let code = |calls: &str| {
            format!(
                "import {{ useTranslation, Trans }} from 'react-i18next'
export function A({{ a }}) {{ const {{ t }} = useTranslation('cart'); const {{ t: nav }} = useTranslation('common', {{ keyPrefix: 'nav' }})
return [{calls}] }}"
            )
        };
        let right = "t('items', { count: 2 }), t('common:nav.home'), nav('home'), t('nav.home', { ns: 'common' }), t(`a.${a}`), t('new', 'Text'), t('Any sentence')";
        let wrong = "t('item'), t('nav.home'), nav('hom'), <Trans i18nKey='gone' />";
        judge(
            &Project::declaring(&["react-i18next"]),
            &[
                (
                    "public/locales/en/cart.json",
                    "\u{feff}{ \"items_one\": \"\",\r\n\"items_other\": \"\" }",
                    &[],
                ),
                ("public/locales/en/common.json", r#"{ "nav": { "home": "" } }"#, &[]),
                ("right.tsx", &code(right), &[]),
                ("other.ts", "const t = String\nexport const a = t('not.a.key')", &[]),
                (
                    "wrong.tsx",
                    &code(wrong),
                    &[
                        "did you mean `items`?",
                        "no message `nav.home` in `cart`",
                        "did you mean `home`?",
                        "`gone`",
                    ],
                ),
            ],
        );
    }

    #[test]
    fn vue_i18n_reads_yaml_and_scripts_and_is_used_in_templates() {
        let page = "<template><p :title=\"t('menu.gone')\">{{ $t('menu.home') }} {{ t('form.name') }} {{ $t('made.any') }}</p><i18n-t keypath=\"lost\" /></template>
<script setup>\nimport { useI18n } from 'vue-i18n'\nconst { t } = useI18n()\n</script>";
        judge(
            &Project::declaring(&["vue-i18n"]),
            &[
                ("locales/zh-CN.yaml", "menu:\n  home: 首页", &[]),
                (
                    "src/lang/en/index.ts",
                    "import form from '../../form'\nexport default { form, made: Object.create(null) }",
                    &[],
                ),
                ("src/form.ts", "export default { name: 'Name' } as const", &[]),
                ("A.vue", page, &["`menu.gone`", "`lost`"]),
                ("B.vue", "<template>{{ $t('own') }}</template><i18n>{}</i18n>", &[]),
            ],
        );
    }

    #[test]
    fn next_intl_and_react_intl_are_read() {
        let next = "import { getTranslations } from 'next-intl/server'
export async function A() { const t = await getTranslations({ namespace: 'Cart' }); return [t('title'), t.rich('titel')] }";
        let intl = "import { FormattedMessage } from 'react-intl'
export const A = ({ intl }) => [<FormattedMessage id='a.b' />, <FormattedMessage id='c' defaultMessage='C' />, intl.formatMessage({ id: 'a.c' })]";
        judge(
            &Project::declaring(&["next-intl", "react-intl"]),
            &[
                ("messages/en.json", r#"{ "Cart": { "title": "" }, "a.b": "" }"#, &[]),
                ("a.ts", next, &["no message `Cart.titel`; did you mean `title`?"]),
                ("b.tsx", intl, &["no message `a.c`"]),
            ],
        );
    }

    #[test]
    fn a_key_that_is_removed_from_the_default_language_is_missed_by_the_code_that_uses_it() {
        let project = Project::declaring(&["i18next"]);
        for language in ["en", "de"] {
            project.write(&format!("locales/{language}.json"), r#"{ "a": "", "b": "" }"#);
        }
        project.write(
            "a.ts",
            "import i18next from 'i18next'\ni18next.init({ fallbackLng: 'en' })\ni18next.t('b')",
        );
        let mut guard = Guard::new(project.root(), Default::default());
        assert!(guard.preview("locales/de.json", r#"{ "a": "" }"#).pending.is_empty());
        let review = guard.preview("locales/en.json", r#"{ "a": "" }"#);
        assert_eq!(
            Vec::from_iter(review.pending.iter().map(|found| (found.file.as_str(), found.line))),
            [("a.ts", 3)]
        );
    }

    #[test]
    fn a_key_that_is_tested_for_or_may_have_a_text_of_its_own_is_left_alone() {
        let code = "import i18next from 'i18next'
export const a = (more) => [i18next.exists('b') && i18next.t('b'), i18next.t('c', more), i18next.t('d', { ...more }), i18next.t('e', { context: more })]";
        judge(
            &Project::declaring(&["i18next"]),
            &[("locales/gb.json", r#"{ "a": "" }"#, &[]), ("a.ts", code, &[])],
        );
    }
}
