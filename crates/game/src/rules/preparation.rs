//! The rules of the edges that lead to asset_manifest and copywriting.

use super::faults::{Faults, Names, is_id};
use crate::limits::{MAX_IMAGES, MAX_SOUND_SECONDS, MAX_SPRITE_SIDE};
use crate::outputs::{AssetManifest, Copywriting, Image, ImageKind, Outputs, Sound};

const TITLE_SCREEN: [&str; 4] = ["title", "intro", "start", "again"];

impl AssetManifest {
    pub(super) fn sprite_names(&self) -> Names<'_> {
        let sprites = self.images.iter().filter(|image| image.kind != ImageKind::Background);
        Names::of("sprite", sprites.map(|image| &image.id))
    }

    pub(super) fn sound_names(&self) -> Names<'_> {
        Names::of("sound", self.sounds.iter().map(|sound| &sound.id))
    }

    fn backgrounds(&self) -> impl Iterator<Item = &Image> {
        self.images.iter().filter(|image| image.kind == ImageKind::Background)
    }
}

impl Copywriting {
    pub(super) fn names(&self) -> Names<'_> {
        Names::of("text", self.texts.iter().map(|text| &text.key))
    }
}

pub(super) fn manifest(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let AssetManifest { images, sounds } = all.manifest.as_ref()?;
    faults.within("the number of images", images.len(), 1..=MAX_IMAGES);
    faults.declared("image", images.iter().map(|image| &image.id));
    faults.declared("sound", sounds.iter().map(|sound| &sound.id));
    for Image { id, width, height, .. } in images.iter().filter(|image| image.kind != ImageKind::Background) {
        faults.within(format_args!("the width of `{id}`"), *width, 8..=MAX_SPRITE_SIDE);
        faults.within(format_args!("the height of `{id}`"), *height, 8..=MAX_SPRITE_SIDE);
    }
    for Sound { id, notes, seconds, .. } in sounds {
        faults.within(format_args!("the length of `{id}`"), *seconds, 0.02..=MAX_SOUND_SECONDS);
        faults.within(format_args!("the number of notes in `{id}`"), notes.len(), 1..=32);
        notes.iter().for_each(|note| faults.within(format_args!("a note of `{id}`"), *note, 0.0..=10_000.0));
    }
    Some(())
}

pub(super) fn icons(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.manifest.as_ref()?.sprite_names();
    for resource in all.economy.as_ref()?.shown() {
        faults.provided(&names, &format!("icon_{}", resource.id), format_args!("resource `{}`", resource.id));
    }
    Some(())
}

pub(super) fn scenery(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let manifest = all.manifest.as_ref()?;
    let backgrounds = Names::of("background image", manifest.backgrounds().map(|image| &image.id));
    let sprites = manifest.sprite_names();
    for scene in &all.scenes.as_ref()?.scenes {
        let place = format!("scene `{}`", scene.id);
        faults.provided(&backgrounds, &scene.background, &place);
        scene.props.iter().for_each(|prop| faults.provided(&sprites, prop, &place));
    }
    Some(())
}

pub(super) fn backgrounds(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let ui = all.ui.as_ref()?;
    for Image { id, width, height, .. } in all.manifest.as_ref()?.backgrounds() {
        let problem = format_args!("the background `{id}` is {width} by {height}");
        faults.ensure(
            (*width, *height) == (ui.width, ui.height),
            problem,
            &[],
            format_args!("make it {} by {}", ui.width, ui.height),
        );
    }
    Some(())
}

pub(super) fn portraits(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.manifest.as_ref()?.sprite_names();
    for character in &all.cast.as_ref()?.characters {
        faults.provided(&names, &character.id, format_args!("character `{}`", character.id));
    }
    Some(())
}

pub(super) fn copy(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let copy = all.copy.as_ref()?;
    faults.declared("text", copy.texts.iter().map(|text| &text.key));
    for text in &copy.texts {
        faults.ensure(
            !text.text.trim().is_empty(),
            format_args!("the text `{}` is empty", text.key),
            &[],
            "write it",
        );
    }
    let names = copy.names();
    TITLE_SCREEN.into_iter().for_each(|key| faults.provided(&names, key, "the first and last screens"));
    Some(())
}

/// Each of `ids` has the text `KIND.ID`.
fn keyed<'a>(
    all: &Outputs,
    faults: &mut Faults,
    kind: &str,
    ids: impl Iterator<Item = &'a String>,
) -> Option<()> {
    let names = all.copy.as_ref()?.names();
    ids.for_each(|id| faults.provided(&names, &format!("{kind}.{id}"), format_args!("{kind} `{id}`")));
    Some(())
}

pub(super) fn resource_names(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let economy = all.economy.as_ref()?;
    let names = economy.resource_names();
    for text in &all.copy.as_ref()?.texts {
        let braced = text.text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let named: Vec<_> = braced.filter(|name| is_id(name)).map(str::to_owned).collect();
        faults.known(&names, format_args!("text `{}`", text.key), &named);
    }
    keyed(all, faults, "resource", economy.shown().map(|resource| &resource.id))
}

pub(super) fn endings(all: &Outputs, faults: &mut Faults) -> Option<()> {
    keyed(all, faults, "goal", all.systems.as_ref()?.goals.iter().map(|goal| &goal.id))
}

pub(super) fn lines(all: &Outputs, faults: &mut Faults) -> Option<()> {
    keyed(all, faults, "event", all.story.as_ref()?.events.iter().map(|event| &event.id))
}

pub(super) fn character_names(all: &Outputs, faults: &mut Faults) -> Option<()> {
    keyed(all, faults, "character", all.cast.as_ref()?.characters.iter().map(|character| &character.id))
}

pub(super) fn labels(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.copy.as_ref()?.names();
    for region in &all.ui.as_ref()?.regions {
        region
            .texts
            .iter()
            .for_each(|key| faults.provided(&names, key, format_args!("region `{}`", region.name)));
    }
    Some(())
}
