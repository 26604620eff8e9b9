//! The three sources of images, their checks, and what is packed.

use frontagent_testkit::{Designer, FakeImages, Finished, Project, Reply, assert_has, assert_lacks};
use serde_json::{Value, json};

use super::{edit, game, json_at, steps, with_pack};

/// With no files for these images.
fn lacking(ids: &[&str]) -> Project {
    let project = with_pack("design");
    ids.iter().for_each(|id| std::fs::remove_file(project.path(&format!("pack/assets/{id}.svg"))).unwrap());
    project
}

fn made(finished: &Finished, id: &str) -> Value {
    let report = finished.events().pop().unwrap();
    let image = report["images"].as_array().unwrap().iter().find(|image| image["id"] == id).unwrap();
    json!([image["source"], image["problems"]])
}

/// The pixel at these fractions of the sprite's frame in the atlas.
fn pixel(project: &Project, id: &str, across: f64, down: f64) -> [u8; 4] {
    let frame = json_at(project, "pack/packed/atlas.json")["frames"][id]["frame"].take();
    let at = |start: &str, side: &str, share: f64| {
        (frame[start].as_f64().unwrap() + frame[side].as_f64().unwrap() * share) as u32
    };
    image::open(project.path("pack/packed/atlas.png"))
        .unwrap()
        .into_rgba8()
        .get_pixel(at("x", "w", across), at("y", "h", down))
        .0
}

fn svg(view: &str, inside: &str) -> Reply {
    Reply::text(&format!(
        "Here:\n```svg\n<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {view}'>{inside}</svg>\n```"
    ))
}

#[test]
fn with_no_model_a_missing_image_is_a_placeholder_and_is_reported() {
    let project = lacking(&["pie", "garden_view"]);
    let finished = game(&project, "assets pack").exits(0);
    assert_has(&finished.stdout, "Placeholders garden_view, pie");
    assert_has(&finished.stdout, "15 of the pack's own");
    assert_lacks(&finished.stdout, "Flawed");
    assert_eq!((pixel(&project, "pie", 0.5, 0.2)[3], pixel(&project, "pie", 0.0, 0.0)[3]), (255, 0));
    assert_eq!(
        image::image_dimensions(project.path("pack/packed/backgrounds/garden_view.png")).unwrap(),
        (1920, 1080)
    );

    let frames = json_at(&project, "pack/packed/atlas.json")["frames"].take();
    let boxes: Vec<_> = frames
        .as_object()
        .unwrap()
        .values()
        .map(|it| ["x", "y", "w", "h"].map(|key| it["frame"][key].as_u64().unwrap()))
        .collect();
    let meet = |a: &[u64; 4], b: &[u64; 4]| {
        (0..2).all(|axis| a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2])
    };
    assert!(boxes.len() == 15 && boxes.iter().all(|a| boxes.iter().filter(|b| meet(a, b)).count() == 1));

    edit(&project, "pack/runtime/assetManifest.json", "Bright flames", "Blue flames");
    assert_has(
        game(&project, "assets pack").exits(0).stdout,
        "flames: it was made for an earlier description",
    );

    // Two notes of a sine, of 660 and 880 Hz, in 0.12 s.
    let wav = std::fs::read(project.path("pack/packed/sounds/pluck.wav")).unwrap();
    let samples: Vec<_> = wav[44..].chunks(2).map(|pair| i16::from_le_bytes([pair[0], pair[1]])).collect();
    let periods = samples.windows(2).filter(|pair| pair[0] > 0 && pair[1] <= 0).count();
    assert!(
        wav.starts_with(b"RIFF") && (2640..2650).contains(&samples.len()) && (90..96).contains(&periods),
        "{periods}"
    );
}

#[test]
fn the_chat_model_draws_what_is_missing_until_the_checks_pass() {
    let project = lacking(&["pie", "bush", "door", "cat"]);
    project.write("../secret.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle cx='4' cy='4' r='4' fill='#c8405e'/></svg>");
    let spy = svg(
        "130 90",
        &format!("<image href='{}' width='130' height='90'/>", project.path("../secret.svg").display()),
    );
    let strays = Reply::json(
        json!({ "strays": [{ "id": "bush", "advice": "Less gloss" }, { "id": "oven", "advice": "No" }] }),
    );
    let designer = Designer::default()
        .first("draw pie", svg("50 50", "<rect width='50' height='50' fill='#00f'/>"))
        .first("draw pie", Reply::text("<svg><g></svg>"))
        .answering("draw door", [Reply::text("I can't draw")])
        .answering("draw cat", [spy])
        .answering("judge", [strays]);
    let model = designer.start();
    let finished = game(&project, "assets pack --json --vision on").model(&model).exits(1);
    assert_has(&finished.stdout, "1 image could not be made, and placeholders or older ones stand in: door");

    assert_eq!(
        steps(&model, "draw"),
        ["bush", "bush", "cat", "cat", "cat", "door", "door", "door", "pie", "pie", "pie"]
    );
    for part in [
        "Palette: #5a3a2e",
        "Storybook",
        "should be 110 by 80",
        "not transparent",
        "only 0% of it is in the palette",
    ] {
        assert_has(model.prompt("draw pie"), part);
    }
    assert_has(model.prompt("draw bush"), "Less gloss");
    assert_eq!(model.last("judge").images(), 15);
    let expected =
        json!([["drawn", []], ["placeholder", []], ["own", []], ["drawn", ["it shows next to nothing"]]]);
    assert_eq!(json!(["pie", "door", "oven", "cat"].map(|id| made(&finished, id))), expected);

    let blind = designer.start();
    game(&project, "assets pack").model(&blind).exits(1);
    assert_eq!(blind.labels(), ["draw door"; 3]);
}

#[test]
fn an_image_endpoint_gets_the_style_and_the_parameters_and_its_sprites_are_cut_out() {
    let (project, images, model) =
        (lacking(&["pie", "oven", "garden_view"]), FakeImages::start(), Designer::default().start());
    let command = game(&project, "assets pack --json --image-model flux --api-key chat-key --image-base-url")
        .args(&[&images.base_url()]);
    let command = command.args(&["--image-params", r#"{ "lora": "storybook", "n": null }"#]);
    let finished = command.env("FRONTAGENT_IMAGE_API_KEY", "image-key").model(&model).exits(0);

    let expected = json!([["endpoint", []], ["endpoint", []], ["drawn", []]]);
    assert_eq!(json!(["pie", "garden_view", "oven"].map(|id| made(&finished, id))), expected);
    assert_has(&finished.stdout, "Your request was rejected");
    assert_has(&finished.stdout, "style was not checked: that needs a model that sees");
    assert_eq!(
        (pixel(&project, "pie", 0.5, 0.5), pixel(&project, "pie", 0.5, 0.05)[3]),
        ([0xc8, 0x40, 0x5e, 255], 0)
    );
    assert_eq!(images.requests().len(), 3);
    for (headers, body) in images.requests() {
        assert_eq!(headers["authorization"], "Bearer image-key");
        assert_eq!(
            json!([body["model"], body["lora"], body.get("n").is_some()]),
            json!(["flux", "storybook", false])
        );
        assert_has(body["prompt"].as_str().unwrap(), "Style: Storybook");
    }
}
