use anyhow::ensure;
use frontagent_mcp_kit::file::{ListDirectory, Listing};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::{Call, Outcome, Reply};

use crate::Workspace;
use crate::limits::MAX_LISTED_ENTRIES;
use crate::walk::project_files;

pub(crate) fn list_directory(workspace: &Workspace, args: ListDirectory, _: &Call) -> Outcome<Listing> {
    let place = workspace.roots.locate(args.path.as_deref().unwrap_or("."))?;
    let folder = place.absolute();
    ensure!(folder.exists(), place.absence());
    ensure!(folder.is_dir(), "{} is not a folder. Use read_file", place.name());

    let depth = args.max_depth.or((!args.recursive).then_some(1));
    let mut walk = project_files(&folder);
    if depth == Some(1) {
        walk.standard_filters(false).filter_entry(|_| true);
    }
    let mut listing = Listing { entries: Vec::new(), truncated: false };
    let mut bytes = 0;
    walk.hidden(!args.include_hidden)
        .max_depth(depth)
        .sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()));
    for entry in walk.build().flatten().skip(1).skip(args.offset) {
        let name = place.root.place(entry.path().strip_prefix(&place.root.path)?).name();
        bytes += name.len() + 2;
        if listing.entries.len() == MAX_LISTED_ENTRIES || bytes > PAGE_BYTES {
            listing.truncated = true;
            break;
        }
        listing.entries.push(if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            name + "/"
        } else {
            name
        });
    }
    let note = match (listing.truncated, listing.entries.len()) {
        (true, listed) => format!(
            "\n[There are more. Continue with offset {}, or find files with search_code's filePattern.]",
            args.offset + listed
        ),
        (false, 0) => "[empty]".to_owned(),
        (false, _) => String::new(),
    };
    Ok(Reply::new(listing.entries.join("\n") + &note, listing))
}
