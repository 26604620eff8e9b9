//! Where the dev server will probably listen. The URL that it prints wins over this.

use frontagent_guard::Manifest;

const VITE_PORT: u16 = 5173;
const FRAMEWORK_PORTS: [(&str, u16); 5] =
    [("next", 3000), ("nuxt", 3000), ("react-scripts", 3000), ("@angular/core", 4200), ("astro", 4321)];

pub(crate) fn detect(vite_config: Option<u16>, script: Option<&str>, manifest: &Manifest) -> u16 {
    let framework =
        FRAMEWORK_PORTS.into_iter().find(|(package, _)| manifest.declares(package)).map(|(_, port)| port);
    vite_config.or_else(|| in_script(script?)).or(framework).unwrap_or(VITE_PORT)
}

fn in_script(script: &str) -> Option<u16> {
    let words: Vec<_> =
        script.split([' ', '\t', '=', '"', '\'', ';', '&']).filter(|word| !word.is_empty()).collect();
    words
        .windows(2)
        .filter(|pair| matches!(pair[0], "--port" | "-p" | "PORT"))
        .find_map(|pair| pair[1].parse().ok())
}
