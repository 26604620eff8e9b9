//! The rules of the edges that lead to scene_design, ui_architecture, story and character.

use std::collections::BTreeSet;

use super::faults::{Faults, Names, colour};
use crate::limits::{MAX_GAME_SIDE, MAX_LIGHTS};
use crate::outputs::{Action, Cast, Outputs, Scene, SceneDesign, Theme};

/// WCAG's, for large text.
const LEAST_CONTRAST: f64 = 3.0;

impl SceneDesign {
    pub(super) fn names(&self) -> Names<'_> {
        Names::of("scene", self.scenes.iter().map(|scene| &scene.id))
    }
}

impl Cast {
    pub(super) fn names(&self) -> Names<'_> {
        Names::of("character", self.characters.iter().map(|character| &character.id))
    }
}

pub(super) fn scenes(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let design = all.scenes.as_ref()?;
    let names = design.names();
    faults.declared("scene", design.scenes.iter().map(|scene| &scene.id));
    faults.known(&names, "startScene", [&design.start_scene]);
    for Scene { id, background, props, exits, .. } in &design.scenes {
        faults.known(&names, format_args!("scene `{id}`"), exits);
        props.iter().chain([background]).for_each(|image| faults.well_formed("image", image));
    }
    let (mut reached, mut next) = (BTreeSet::new(), vec![&design.start_scene]);
    while let Some(id) = next.pop() {
        if reached.insert(id) {
            next.extend(design.scenes.iter().filter(|scene| scene.id == *id).flat_map(|scene| &scene.exits));
        }
    }
    for Scene { id, .. } in &design.scenes {
        let problem = format_args!("no exits lead from the start to scene `{id}`");
        faults.ensure(reached.contains(id), problem, &[id], "add it to another scene's exits");
    }
    for lighting in &design.lighting {
        faults.known(&names, "the lighting", [&lighting.scene]);
        faults.colour("an ambient light", &lighting.ambient);
        faults.within("the number of lights in a scene", lighting.lights.len(), 0..=MAX_LIGHTS);
        for light in &lighting.lights {
            faults.colour("a light's colour", &light.color);
            faults.within("a light's intensity", light.intensity, 0.0..=5.0);
            for fraction in [light.x, light.y, light.radius] {
                faults.within("a light's x, y or radius", fraction, 0.0..=2.0);
            }
        }
        lighting
            .effects
            .iter()
            .for_each(|effect| faults.within("an effect's strength", effect.strength, 0.0..=1.0));
    }
    Some(())
}

pub(super) fn places(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (economy, scenes) = (all.economy.as_ref()?, &all.scenes.as_ref()?.scenes);
    let names = Names::of("player's action", economy.players_actions().map(|action| &action.id));
    for scene in scenes {
        faults.known(&names, format_args!("scene `{}`", scene.id), &scene.actions);
    }
    let placed: BTreeSet<_> = scenes.iter().flat_map(|scene| &scene.actions).collect();
    for Action { id, .. } in economy.players_actions() {
        faults.ensure(
            placed.contains(id),
            format_args!("the action `{id}` is in no scene"),
            &[id],
            "add it to a scene's actions",
        );
    }
    Some(())
}

pub(super) fn ui(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let ui = all.ui.as_ref()?;
    faults.within("the width", ui.width, 320..=MAX_GAME_SIDE);
    faults.within("the height", ui.height, 320..=MAX_GAME_SIDE);
    ui.regions.iter().flat_map(|region| &region.texts).for_each(|key| faults.well_formed("text", key));
    let Theme { panel, text, accent, on_accent } = &ui.theme;
    for (ink, ground) in [(text, panel), (on_accent, accent)] {
        [ink, ground].into_iter().for_each(|colour| faults.colour("a colour of the theme", colour));
        if let Some((a, b)) = colour(ink).map(luminance).zip(colour(ground).map(luminance)) {
            let is_legible = (a.max(b) + 0.05) / (a.min(b) + 0.05) >= LEAST_CONTRAST;
            faults.ensure(
                is_legible,
                format_args!("{ink} can't be read on {ground}"),
                &[],
                "make one much darker than the other",
            );
        }
    }
    Some(())
}

fn luminance(rgb: [u8; 3]) -> f64 {
    let [red, green, blue] = rgb.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

pub(super) fn shown(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (economy, regions) = (all.economy.as_ref()?, &all.ui.as_ref()?.regions);
    let names = economy.resource_names();
    for region in regions {
        faults.known(&names, format_args!("region `{}`", region.name), &region.shows);
    }
    let shown: BTreeSet<_> = regions.iter().flat_map(|region| &region.shows).collect();
    for id in economy.shown().map(|resource| &resource.id) {
        faults.ensure(
            shown.contains(id),
            format_args!("`{id}` has no place on screen"),
            &[id],
            "add it to what a region shows",
        );
    }
    Some(())
}

pub(super) fn regions(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.scenes.as_ref()?.names();
    for region in &all.ui.as_ref()?.regions {
        faults.known(&names, format_args!("region `{}`", region.name), &region.scene);
    }
    Some(())
}

pub(super) fn story(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let events = &all.story.as_ref()?.events;
    faults.declared("event", events.iter().map(|event| &event.id));
    events.iter().flat_map(|event| &event.character).for_each(|id| faults.well_formed("character", id));
    Some(())
}

pub(super) fn cast(all: &Outputs, faults: &mut Faults) -> Option<()> {
    faults.declared("character", all.cast.as_ref()?.characters.iter().map(|character| &character.id));
    Some(())
}

pub(super) fn speakers(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.cast.as_ref()?.names();
    for event in &all.story.as_ref()?.events {
        event
            .character
            .iter()
            .for_each(|id| faults.provided(&names, id, format_args!("event `{}`", event.id)));
    }
    Some(())
}
