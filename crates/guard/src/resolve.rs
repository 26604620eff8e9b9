//! What a specifier stands for, as the project's own tools would find it.

use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};

use crate::disk::Disk;
use crate::{Guard, package_name};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Target {
    /// A file that isn't part of an installed package.
    File(PathBuf),
    Package {
        name: String,
    },
    /// Certainly nothing.
    Missing,
    /// A built-in, a virtual module, or anything else that has no file to look at.
    Unknown,
}

pub(crate) fn resolver(disk: Disk) -> ResolverGeneric<Disk> {
    let list = |items: &[&str]| items.iter().map(ToString::to_string).collect::<Vec<_>>();
    let options = ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        extensions: list(&[".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".json", ".d.ts", ".vue"]),
        extension_alias: vec![
            (".js".into(), list(&[".ts", ".tsx", ".js", ".jsx", ".d.ts"])),
            (".jsx".into(), list(&[".tsx", ".jsx"])),
            (".mjs".into(), list(&[".mts", ".mjs"])),
            (".cjs".into(), list(&[".cts", ".cjs"])),
        ],
        condition_names: list(&["import", "browser", "module", "require"]),
        builtin_modules: true,
        node_path: false,
        ..ResolveOptions::default()
    };
    ResolverGeneric::new_with_file_system(disk, options)
}

impl Guard {
    pub(crate) fn resolve(&self, from: &Path, specifier: &str) -> Target {
        let (path, query) =
            specifier.split_once('?').map_or((specifier, None), |(path, query)| (path, Some(query)));
        match self.resolve_path(from, path) {
            // With a query, a loader decides what the module exports.
            Target::File(_) if query.is_some() => Target::Unknown,
            target => target,
        }
    }

    fn resolve_path(&self, from: &Path, specifier: &str) -> Target {
        if specifier.contains([':', '!']) || specifier.starts_with('/') {
            return Target::Unknown;
        }
        let bundler = self.bundler_config(from);
        let aliased = match bundler.expand(specifier) {
            Some(None) => return Target::Unknown,
            expanded => expanded.flatten(),
        };
        let is_path = aliased.is_some() || specifier.starts_with('.');
        let package = package_name(specifier)
            .filter(|_| !is_path)
            .map(|name| Target::Package { name: name.to_owned() });
        match self.resolver.resolve_file(from, aliased.as_deref().and_then(Path::to_str).unwrap_or(specifier))
        {
            Ok(found) if is_installed(found.path()) => package.unwrap_or(Target::Unknown),
            Ok(found) => Target::File(found.into_path_buf()),
            Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) if is_path => Target::Missing,
            Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..))
                if !bundler.has_unknown_aliases =>
            {
                package.unwrap_or(if specifier.starts_with("@/") { Target::Missing } else { Target::Unknown })
            }
            Err(_) => Target::Unknown,
        }
    }
}

pub(crate) fn is_installed(path: &Path) -> bool {
    path.components().any(|part| part.as_os_str() == "node_modules")
}
