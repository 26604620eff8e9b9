//! The frameworks that are tried. To add one, describe it here and give it a folder under `projects/`.

use super::framework::{Edit, Framework, Origin, Rendering};

pub(super) const FRAMEWORKS: [&Framework; 8] =
    [&NEXT, &NUXT, &SVELTEKIT, &ASTRO, &ANGULAR, &REACT_ROUTER, &WEBPACK, &RSBUILD];

const NEXT: Framework = Framework {
    name: "next",
    package: "next",
    oldest_node: (20, 9),
    // The default template downloads web fonts, and the empty one doesn't.
    origin: Origin::Generator(
        "create-next-app@latest next --yes --empty --ts --eslint --app --use-npm --skip-install --disable-git",
    ),
    edits: &[],
    // The generator pins its own version, which may be behind.
    installs: &["--save-exact next@latest"],
    dev_script: "dev",
    page_file: "app/about/page.tsx",
    rendering: Rendering::Server { hydrated_file: "app/about/page.tsx" },
};

const NUXT: Framework = Framework {
    name: "nuxt",
    package: "nuxt",
    oldest_node: (22, 22),
    origin: Origin::Starter("Nuxt's minimal starter"),
    edits: &[],
    // npm runs the project's `postinstall` only when it is given no package.
    installs: &["nuxt@latest vue@latest vue-router@latest", ""],
    dev_script: "dev",
    page_file: "app/pages/about.vue",
    rendering: Rendering::Server { hydrated_file: "app/pages/about.vue" },
};

const SVELTEKIT: Framework = Framework {
    name: "sveltekit",
    package: "@sveltejs/kit",
    oldest_node: (22, 17),
    origin: Origin::Generator(
        "sv@latest create sveltekit --template minimal --types ts --no-add-ons --no-install",
    ),
    edits: &[],
    // The generator may be a major version behind. The second install runs the project's `prepare`.
    installs: &["--save-dev @sveltejs/kit@latest @sveltejs/adapter-auto@latest", ""],
    dev_script: "dev",
    page_file: "src/routes/about/+page.svelte",
    rendering: Rendering::Server { hydrated_file: "src/routes/about/+page.svelte" },
};

const ASTRO: Framework = Framework {
    name: "astro",
    package: "astro",
    oldest_node: (22, 23),
    origin: Origin::Starter("Astro's minimal starter with a React island"),
    edits: &[],
    installs: &["astro@latest @astrojs/react@latest react react-dom @types/react @types/react-dom"],
    dev_script: "dev",
    page_file: "src/pages/about.astro",
    rendering: Rendering::Server { hydrated_file: "src/components/Greeting.tsx" },
};

const ANGULAR: Framework = Framework {
    name: "angular",
    package: "@angular/core",
    oldest_node: (22, 22),
    origin: Origin::Generator("@angular/cli@latest new angular --defaults --skip-install --skip-git"),
    edits: &[],
    installs: &[""],
    dev_script: "start",
    page_file: "src/app/about.ts",
    rendering: Rendering::Browser,
};

const REACT_ROUTER: Framework = Framework {
    name: "react-router",
    package: "react-router",
    oldest_node: (22, 22),
    origin: Origin::Starter("React Router's default template"),
    edits: &[],
    installs: &[
        "react-router@latest @react-router/node@latest @react-router/serve@latest react react-dom isbot",
        "--save-dev @react-router/dev@latest vite typescript @types/node @types/react @types/react-dom",
    ],
    dev_script: "dev",
    page_file: "app/routes/about.tsx",
    rendering: Rendering::Server { hydrated_file: "app/routes/about.tsx" },
};

const WEBPACK: Framework = Framework {
    name: "webpack",
    package: "webpack",
    oldest_node: (22, 15),
    origin: Origin::Generator("create-webpack-app@latest init webpack --template react --force"),
    // As it is generated, the dev server opens a browser window, and answers the second page's URL with 404.
    edits: &[Edit { file: "webpack.config.js", old: "open: true", new: "historyApiFallback: true" }],
    // The generator installs the packages itself.
    installs: &[],
    dev_script: "serve",
    page_file: "src/components/About.jsx",
    rendering: Rendering::Browser,
};

const RSBUILD: Framework = Framework {
    name: "rsbuild",
    package: "@rsbuild/core",
    oldest_node: (20, 19),
    // Later versions of the generator pin a toolkit that some registry mirrors lack.
    origin: Origin::Generator("create-rsbuild@2.2.5 --dir rsbuild --template react-ts --no-git"),
    edits: &[],
    installs: &["--save-dev @rsbuild/core@latest @rsbuild/plugin-react@latest", "react-router"],
    dev_script: "dev",
    page_file: "src/About.tsx",
    rendering: Rendering::Browser,
};
