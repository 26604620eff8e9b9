//! `client-boundary`: in a Next app, what needs the browser in a server component, or the server in a client one.

use oxc::span::Span;

use crate::Rule;
use crate::boundary::{is_server_module, runs};
use crate::diagnostic::Finding;
use crate::globals::is_hook_name;
use crate::module::ImportedName;
use crate::parse::Boundary;
use crate::resolve::Target;
use crate::rules::Subject;

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    if !subject.scope.declares("next") {
        return Vec::new();
    }
    match subject.module.references.boundary {
        None => in_server_component(subject),
        Some(Boundary::Client) => in_client_component(subject),
        Some(Boundary::Server) => Vec::new(),
    }
}

fn in_server_component(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, path, .. } = subject;
    let references = &module.references;
    let mut places = references.hooks.clone();
    places.extend(hooks_of_client_files(subject));
    if places.is_empty() && references.handlers.is_empty() {
        return Vec::new();
    }
    let is_entry = guard.is_server_entry(path);
    let help = if is_entry {
        "move that part to a component whose file starts with `'use client'`".to_owned()
    } else {
        let Some(page) = guard.sides().on_server.get(path) else { return Vec::new() };
        format!("{page} renders it on the server; start this file with `'use client'`")
    };
    // A handler is at fault only if it is rendered, and another of a file's components may be for the browser alone.
    let has_one_component =
        module.exports.names.iter().filter(|name| !module.exports.origins.contains_key(*name)).count() == 1;
    let is_always_rendered =
        has_one_component && !module.source.contains("&&") && !module.source.contains(" ? ");
    if (is_entry || is_always_rendered) && !module.source.contains("use server") {
        places.extend(&references.handlers);
    }
    // One is enough, as they all have one cure.
    let Some(first) = places.into_iter().min() else { return Vec::new() };
    let message = format!("`{}` needs a client component", first.source_text(&module.source));
    let finding = Finding::reference(Rule::ClientBoundary, first, message).help(help);
    vec![if is_entry { finding } else { finding.pending() }]
}

/// Returns where the file imports a hook that it calls, from a file that only the browser can run.
fn hooks_of_client_files(subject: &Subject) -> Vec<Span> {
    let Subject { guard, module, path, .. } = subject;
    let mut places = Vec::new();
    for import in module.imports.iter().filter(|import| !import.re_export && runs(import, module)) {
        let is_called = |name: &&ImportedName| {
            is_hook_name(&name.local) && module.source.contains(&format!("{}(", name.local))
        };
        if let Some(hook) = import.names.iter().find(is_called)
            && let Target::File(target) = guard.target(path, import)
            && guard.module(&target).references.boundary == Some(Boundary::Client)
        {
            places.push(hook.span);
        }
    }
    places
}

fn in_client_component(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, path, .. } = subject;
    let help = "do that work in a server component or an action, and pass its result down";
    let mut findings = Vec::new();
    for import in module.imports.iter().filter(|import| runs(import, module)) {
        let finding =
            |message: String| Finding::reference(Rule::ClientBoundary, import.span, message).help(help);
        if is_server_module(import.path()) {
            findings.push(finding(format!("a client component can't import `{}`", import.specifier)));
        } else if let Target::File(target) = guard.target(path, import)
            && let Some((file, server_module)) = guard.sides().needs_server.get(&target)
        {
            findings.push(
                finding(format!("a client component reaches {file}, which imports `{server_module}`"))
                    .pending(),
            );
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    const COUNTER: &str =
        "import { useState } from 'react'\nexport function Counter() { return useState(0) }";

    #[test]
    fn state_and_handlers_need_a_client_component_above_them() {
        let page = "import { Counter } from '../Counter'\nimport { Panel } from '../Panel'\nexport default () => <p onClick={() => 1}><Counter /><Panel /></p>";
        let panel = "'use client'\nimport { Counter } from './Inner'\nexport const Panel = () => <p onClick={() => 1}><Counter /></p>";
        judge(
            &Project::declaring(&["next", "react"]),
            &[
                ("app/page.tsx", page, &["client-boundary@3: `onClick` needs a client component"]),
                (
                    "Counter.tsx",
                    COUNTER,
                    &["`useState` needs a client component; app/page.tsx renders it on the server"],
                ),
                ("Panel.tsx", panel, &[]),
                ("Inner.tsx", COUNTER, &[]),
                ("pages/old.tsx", COUNTER, &[]),
                ("cart.ts", "'use client'\nexport const useCart = () => 1", &[]),
                (
                    "app/layout.tsx",
                    "import { useCart } from '../cart'\nexport default () => useCart()",
                    &["`useCart` needs"],
                ),
            ],
        );
    }

    #[test]
    fn a_client_component_may_reach_the_server_only_through_an_action_or_a_type() {
        let client = |line: &str| format!("'use client'\n{line}\nexport const a = b");
        judge(
            &Project::declaring(&["next"]),
            &[
                ("db.ts", "import 'server-only'\nexport const b = 1\nexport type Row = 1", &[]),
                ("users.ts", "import { b as c } from './db'\nexport const b = c", &[]),
                (
                    "actions.ts",
                    "'use server'\nimport { b as c } from './db'\nexport const b = async () => c",
                    &[],
                ),
                ("right.ts", &client("import { b } from './actions'\nimport type { Row } from './db'"), &[]),
                (
                    "far.ts",
                    &client("import { b } from './users'"),
                    &["reaches db.ts, which imports `server-only`"],
                ),
                (
                    "near.ts",
                    &client("import { cookies as b } from 'next/headers'"),
                    &["can't import `next/headers`"],
                ),
            ],
        );
    }

    #[test]
    fn what_a_page_may_never_render_is_no_fault() {
        let page = "import { Card } from '../Card'\nimport { total } from '../cart'\nexport default () => <Card>{total()}</Card>";
        let card = "export const Card = ({ close }) => close && <p onClick={() => close()} />";
        let cart = "import React from 'react'\nexport const total = () => 1\nexport const useCart = () => React.useState()";
        judge(
            &Project::declaring(&["next", "react"]),
            &[("app/page.tsx", page, &[]), ("Card.tsx", card, &[]), ("cart.ts", cart, &[])],
        );
    }
}
