//! `undefined-name`: a name or a component in a Vue or Svelte template that nothing gives it.

use heck::ToUpperCamelCase;

use super::did_you_mean;
use crate::Rule;
use crate::diagnostic::Finding;
use crate::paths::{extension, relative_specifier, stem};
use crate::rules::undefined_name::is_undefined;
use crate::rules::{Subject, nearest};

const BUILT_IN: [&str; 14] = [
    "Component",
    "KeepAlive",
    "Slot",
    "Suspense",
    "Teleport",
    "Transition",
    "TransitionGroup",
    "RouterLink",
    "RouterView",
    "I18nT",
    "I18nD",
    "I18nN",
    "ClientOnly",
    "DevOnly",
];
/// These import a component as soon as a template names it.
const IMPORT_COMPONENTS: [&str; 6] =
    ["nuxt", "unplugin-vue-components", "vite-plugin-vuetify", "quasar", "vitepress", "@dcloudio/uni-app"];
/// Where those tools list the components that they know.
const LISTS: [&str; 2] = [".nuxt/components.d.ts", ".nuxt/types/components.d.ts"];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let references = &subject.module.references;
    let mut findings = Vec::new();
    let mut reported = Vec::new();
    for free in references.template_names.iter().filter(|free| is_undefined(subject, free)) {
        let name = &free.name;
        let registered = &subject.guard.definitions().registered;
        if registered.has_unknown_names || registered.names.contains(name) || reported.contains(&name) {
            continue;
        }
        reported.push(name);
        let meant = nearest(name, subject.module.bindings.split(' ')).first().copied();
        let help = meant.map_or("declare it in the script".to_owned(), did_you_mean);
        let finding =
            Finding::reference(Rule::UndefinedName, free.span, format!("`{name}` is not defined")).help(help);
        findings.push(if subject.scope.auto_imports() { finding.pending() } else { finding });
    }
    for span in &references.template_components {
        let written = span.source_text(&subject.module.source);
        if let Some(help) = advice_on_component(subject, written) {
            let message = format!("the component `{written}` is neither imported nor registered");
            findings.push(Finding::reference(Rule::UndefinedName, *span, message).pending().help(help));
        }
    }
    findings
}

/// Returns `None` if the component exists, or may.
fn advice_on_component(subject: &Subject, written: &str) -> Option<String> {
    let Subject { guard, scope, file, module, .. } = subject;
    let name = written.to_upper_camel_case();
    let is_it = |other: &str| other.replace(['-', '_'], "").eq_ignore_ascii_case(&name);
    if BUILT_IN.iter().any(|own| is_it(own)) || is_it(stem(file)) {
        return None;
    }
    let registered = &guard.definitions().registered;
    if registered.names.iter().any(|own| is_it(own)) {
        return None;
    }
    let components: Vec<_> = guard.files().iter().filter(|other| extension(other) == "vue").collect();
    let own_file = components.iter().find(|other| is_it(&name_of(other)));
    let imports_by_itself = scope.declares_any(&IMPORT_COMPONENTS);
    let mut list = String::new();
    if imports_by_itself {
        // Nuxt puts the folders before a component's name, and `Lazy` before that.
        if components.iter().any(|other| name.to_lowercase().ends_with(&name_of(other).to_lowercase())) {
            return None;
        }
        let own_lists = guard
            .files()
            .iter()
            .filter(|other| other.ends_with("components.d.ts"))
            .map(|other| guard.absolute(other));
        list = LISTS
            .iter()
            .map(|list| scope.folder.join(list))
            .chain(own_lists)
            .filter_map(|list| guard.text_of(&list))
            .collect();
        if list.split(|letter: char| !letter.is_alphanumeric()).any(is_it) {
            return None;
        }
    }

    let names: Vec<_> = components.iter().map(|other| name_of(other)).collect();
    let known = module
        .bindings
        .split(' ')
        .filter(|own| own.starts_with(char::is_uppercase))
        .chain(names.iter().map(String::as_str));
    let meant = nearest(&name, known).first().copied().filter(|meant| !is_it(meant));
    // Where components come from elsewhere too, only a slip of a letter is sure. A hyphen may mark a custom element.
    let has_whole_list = scope.declares("nuxt") && !list.is_empty();
    let may_be_foreign = registered.has_unknown_components
        || !has_whole_list && (imports_by_itself || !registered.creates_app);
    let is_slip = meant.is_some_and(|meant| {
        name.len() > 6
            && strsim::osa_distance(meant, &name) == 1
            && meant.get(..2) == name.get(..2)
            && !name.ends_with('s')
            && !meant.ends_with('s')
    });
    match own_file {
        Some(own) if !may_be_foreign => {
            Some(format!("add `import {name} from '{}'`", relative_specifier(file, own)))
        }
        Some(_) => None,
        None if is_slip => meant.map(did_you_mean),
        None if may_be_foreign || written.contains('-') => None,
        None => Some(meant.map_or("import it".to_owned(), did_you_mean)),
    }
}

/// `index.vue` is named after its folder.
fn name_of(file: &str) -> String {
    let name = if stem(file).eq_ignore_ascii_case("index") {
        file.rsplit('/').nth(1).unwrap_or_default()
    } else {
        stem(file)
    };
    name.to_upper_camel_case()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn a_vue_template_has_its_scripts_names_its_props_and_its_own() {
        let vue = |script: &str, template: &str| {
            format!("<template>{template}</template>\n<script setup lang=\"ts\">\n{script}\n</script>")
        };
        let script = "interface Props { title: string }\ndefineProps<Props>()\nconst rows = [1]";
        let right = "<p v-for=\"({ id }, at) in rows\" :key=\"id + at\" @click=\"rows.push($event); $emit('a')\">{{ title }} {{ Math.max(money) }}
<template #cell=\"{ row }\">{{ rows.map((one) => one > row) }}</template><i v-pre>{{ raw }}</i></p>";
        judge(
            &Project::declaring(&["vue"]),
            &[
                ("main.ts", "export default (app) => { app.config.globalProperties.money = 1 }", &[]),
                ("Right.vue", &vue(script, right), &[]),
                (
                    "Wrong.vue",
                    &vue(script, "<p v-if=\"rowz.length\">{{ gone }}</p>"),
                    &["warning undefined-name@1: `rowz` is not defined; did you mean `rows`?", "`gone`"],
                ),
                ("props.ts", "export interface Props {}", &[]),
                (
                    "Imported.vue",
                    &vue("import type { Props } from './props'\ndefineProps<Props>()", "{{ any }}"),
                    &[],
                ),
                (
                    "Options.vue",
                    "<template>{{ a }} {{ b }}</template><script>export default { data: () => ({ a: 1 }) }</script>",
                    &["`b`"],
                ),
                (
                    "Mixed.vue",
                    "<template>{{ b }}</template><script>export default { mixins: [] }</script>",
                    &[],
                ),
            ],
        );
    }

    #[test]
    fn a_vue_component_is_imported_registered_or_imported_by_a_tool() {
        let page =
            "<template><UserCard /><base-icon /><Transition /><my-element /><Gone /><UserCrad /></template>";
        let files = |expected| -> [frontagent_testkit::Case; 3] {
            [
                ("components/UserCard.vue", "", &[]),
                ("main.ts", "export default (vue) => vue.createApp().component('BaseIcon', {})", &[]),
                ("A.vue", page, expected),
            ]
        };
        judge(
            &Project::declaring(&["vue"]),
            &files(&[
                "add `import UserCard from './components/UserCard.vue'`",
                "`Gone`",
                "did you mean `UserCard`?",
            ]),
        );
        judge(&Project::declaring(&["unplugin-vue-components"]), &files(&["did you mean `UserCard`?"]));
        let project = Project::declaring(&["vue", "kit"]);
        project.write("plugins.ts", "import kit from 'kit'\nexport default (app) => app.use(kit)");
        judge(&project, &files(&["did you mean `UserCard`?"]));
    }

    #[test]
    fn a_svelte_template_has_its_blocks_names() {
        let svelte = |template: &str| {
            format!(
                "<script lang=\"ts\">\n  let {{ rows, cart }} = $props()\n  $: doubled = rows\n</script>\n{template}"
            )
        };
        let right = "{#each rows as { id }, at (id)}{@const sum = id + at}{sum}{:else}{doubled}{/each}{#await rows then done}{done}{:catch error}{error}{/await}
{#snippet cell(row)}<p {...row} onclick={() => { rows = `${row}}` }}>{$cart} isn't {window.name}</p>{/snippet}{@render cell(1)}";
        judge(
            &Project::declaring(&["svelte"]),
            &[
                ("Right.svelte", &svelte(right), &[]),
                (
                    "Wrong.svelte",
                    &svelte("{#if rowz}<p title=\"a {gone}\"></p>{:else if lost}{/if}"),
                    &["did you mean `rows`?", "`gone`", "`lost`"],
                ),
            ],
        );
    }

    #[test]
    fn vue_has_more_ways_to_give_a_template_a_name() {
        for script in [
            "<script>import props from './props'\nexport default { props }</script>",
            "<script>import start from './props'\nexport default { data() { return start() } }</script>",
            "<script lang=ts src=./props.ts></script>",
            "<script setup>defineProps(['user-name'])</script>",
            "<style module=\"userName\"></style>",
            "<script>export const use = (app) => Object.assign(app.config.globalProperties, {})</script>",
        ] {
            let page =
                format!("<template>{{{{ userName }}}}<p v-pre><p></p>{{{{ raw }}}}</p></template>{script}");
            judge(
                &Project::declaring(&["vue"]),
                &[("props.ts", "export default 1", &[]), ("A.vue", &page, &[])],
            );
        }
    }
}
