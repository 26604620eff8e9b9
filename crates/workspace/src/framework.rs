//! What each framework needs in order to be checked, built and served.

use std::path::Path;

use frontagent_guard::Manifest;

#[derive(Debug)]
pub struct Framework {
    /// The package that gives it away.
    package: &'static str,
    /// An app has one of these paths. A library for the framework has none.
    app_paths: &'static [&'static str],
    pub(crate) port: u16,
    /// This generates the types that its apps import, which git ignores.
    pub generate_types: Option<&'static str>,
    /// Its own type check, and the package that this needs.
    pub(crate) type_check: Option<(&'static str, &'static str)>,
    /// This serves the production build, where no script does.
    pub(crate) preview: Option<&'static str>,
    /// These variables keep its servers in the foreground, and keep them from ending the user's own.
    pub server_variables: &'static str,
    /// Its dev server prints its address, and answers with a 503, while it is still starting.
    pub answers_before_ready: bool,
    /// Its dev server and its build write into one folder, so no two of them may share a copy of the project.
    pub shares_output: bool,
}

/// Before 15.5 Next has no command for its types, and they don't depend on the routes.
const NEXT_TYPES: &str = r#"next typegen || test -f next-env.d.ts || printf '/// <reference types="%s" />\n' next next/image-types/global > next-env.d.ts"#;

const PLAIN: Framework = Framework {
    package: "",
    app_paths: &[],
    port: 3000,
    generate_types: None,
    type_check: None,
    preview: None,
    server_variables: "",
    answers_before_ready: false,
    shares_output: false,
};

const FRAMEWORKS: [Framework; 9] = [
    Framework {
        package: "next",
        app_paths: &["app", "pages", "src/app", "src/pages"],
        generate_types: Some(NEXT_TYPES),
        shares_output: true,
        ..PLAIN
    },
    Framework {
        package: "nuxt",
        app_paths: &["nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs", "app.vue", "app", "pages"],
        generate_types: Some("nuxt prepare"),
        type_check: Some(("nuxt typecheck", "vue-tsc")),
        preview: Some("nuxt preview"),
        server_variables: "NUXT_IGNORE_LOCK=1 ",
        answers_before_ready: true,
        shares_output: true,
        ..PLAIN
    },
    Framework {
        package: "astro",
        app_paths: &["src/pages", "astro.config.mjs", "astro.config.ts", "astro.config.js"],
        port: 4321,
        generate_types: Some("astro sync"),
        type_check: Some(("astro check", "@astrojs/check")),
        preview: Some("astro preview"),
        // Started by what it takes for an agent, it would move into the background, unless it is there already.
        server_variables: "ASTRO_DEV_BACKGROUND=1 ",
        shares_output: true,
        ..PLAIN
    },
    Framework {
        package: "@sveltejs/kit",
        app_paths: &["src/routes"],
        port: 5173,
        type_check: Some(("svelte-check", "svelte-check")),
        generate_types: Some("svelte-kit sync"),
        shares_output: true,
        ..PLAIN
    },
    Framework {
        package: "@angular/core",
        app_paths: &["src/index.html"],
        port: 4200,
        // The build checks the templates. `tsc -b` would write JavaScript into the project.
        type_check: Some(("tsc --noEmit -p tsconfig.app.json", "typescript")),
        shares_output: true,
        ..PLAIN
    },
    Framework {
        package: "@react-router/dev",
        app_paths: &["app", "src/root.tsx", "src/root.jsx"],
        port: 5173,
        generate_types: Some("react-router typegen"),
        shares_output: true,
        ..PLAIN
    },
    Framework { package: "react-scripts", app_paths: &["public/index.html"], ..PLAIN },
    Framework { package: "@rsbuild/core", preview: Some("rsbuild preview"), ..PLAIN },
    Framework { package: "webpack-dev-server", port: 8080, ..PLAIN },
];

impl Framework {
    pub(crate) fn of(manifest: &Manifest) -> Option<&'static Self> {
        FRAMEWORKS.iter().find(|framework| manifest.declares(framework.package))
    }

    pub(crate) fn has_app_in(&self, root: &Path) -> bool {
        self.app_paths.iter().any(|path| root.join(path).exists())
    }
}
