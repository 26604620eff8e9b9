//! What a version of a game shows of itself.

use frontagent_game::{PACK_FOLDER, Pack};
use serde_json::Value;

use super::Builder;
use crate::blobs::{Blob, Files};
use crate::error::{Answer, Reason};
use crate::types::{GameDesign, GameImage, GameSound, twin};

pub(super) fn file_url(project: &str, blob: &Blob) -> String {
    format!("/api/games/{project}/files/{}", blob.hash)
}

pub(crate) async fn pack_of(builder: &Builder, project: &str, files: &Files) -> Answer<Pack> {
    let mut configs = files.clone();
    configs.retain(|path, _| path.starts_with(PACK_FOLDER) && path.ends_with(".json"));
    let configs = builder.blobs(project).load(&configs).await?;
    Pack::read(|path| Ok(configs.get(&format!("{PACK_FOLDER}/{path}")).cloned()))
        .map_err(|error| Reason::BadGame { why: error.to_string() }.into())
}

pub(crate) async fn design_of(builder: &Builder, project: &str, files: &Files) -> Answer<GameDesign> {
    let pack = pack_of(builder, project, files).await?;
    let packed = |path: &str| files.get(&format!("{PACK_FOLDER}/packed/{path}"));
    let url_of = |path: &str| packed(path).map(|blob| file_url(project, blob));
    let atlas: Value = match packed("atlas.json") {
        Some(blob) => {
            serde_json::from_slice(&builder.blobs(project).read(&blob.hash).await?).unwrap_or_default()
        }
        None => Value::Null,
    };
    let (outputs, manifest) = (&pack.outputs, pack.outputs.manifest.iter());
    let wanted = manifest.clone().flat_map(|manifest| &manifest.images);
    let images = wanted.clone().filter_map(|image| {
        let (frame, made) = (twin(&atlas["frames"][&image.id]["frame"]).ok(), pack.made(&image.id));
        let url = url_of(&if frame.is_some() {
            "atlas.png".to_owned()
        } else {
            format!("backgrounds/{}.png", image.id)
        })?;
        Some(GameImage {
            id: made.id,
            description: image.description.clone(),
            source: made.source.to_string(),
            problems: made.problems,
            url,
            frame,
        })
    });
    let sounds = manifest.flat_map(|manifest| &manifest.sounds);
    let sounds = sounds.filter_map(|sound| {
        Some(GameSound { id: sound.id.clone(), url: url_of(&format!("sounds/{}.wav", sound.id))? })
    });
    let (images, (width, height)) =
        (images.collect::<Vec<_>>(), outputs.ui.as_ref().map(|ui| (ui.width, ui.height)).unwrap_or_default());
    Ok(GameDesign {
        document: pack.document(),
        is_playable: images.len() == wanted.count() && outputs.faults().is_empty(),
        width,
        height,
        palette: outputs.proposal.iter().flat_map(|proposal| proposal.palette.clone()).collect(),
        images,
        sounds: sounds.collect(),
        evaluation: twin(&pack.evaluation())?,
        playtest: twin(&pack.playtest())?,
    })
}
