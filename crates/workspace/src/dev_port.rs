//! Where the dev server will probably listen. The URL that it prints wins over this.

use crate::Framework;

const VITE_PORT: u16 = 5173;

pub(crate) fn detect(vite_config: Option<u16>, script: Option<&str>, framework: Option<&Framework>) -> u16 {
    let usual = framework.map_or(VITE_PORT, |framework| framework.port);
    vite_config.or_else(|| in_script(script?)).unwrap_or(usual)
}

fn in_script(script: &str) -> Option<u16> {
    let words: Vec<_> =
        script.split([' ', '\t', '=', '"', '\'', ';', '&']).filter(|word| !word.is_empty()).collect();
    words
        .windows(2)
        .filter(|pair| matches!(pair[0], "--port" | "-p" | "PORT"))
        .find_map(|pair| pair[1].parse().ok())
}
