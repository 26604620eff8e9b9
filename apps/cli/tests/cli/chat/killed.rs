//! A chat that is killed in the middle of a turn.

use frontagent_testkit::{Latch, Reply, assert_has, wait_until};

use super::{TAX, saying};
use crate::fixtures::*;

#[test]
fn the_turn_is_there_to_continue_undo_and_redo() {
    let never = Latch::default();
    let in_a_command = Reply::calls(&[running("touch half && sleep 600")]);
    let in_a_reply = Reply::text("Almost there, and done").pausing_after("Almost", &never);
    for (last, is_in_command) in [(in_a_command, true), (in_a_reply, false)] {
        let project = library();
        let before = project.contents();
        let model =
            saying([Reply::calls(&[creating("src/tax.ts", TAX)]), last, Reply::text("I was adding a tax.")]);
        let running = project.frontagent(&["chat", "Add a tax", "--yes"]).model(&model).start();
        wait_until("it is under way", || model.requests().len() == 2 && project.has("half") == is_in_command);
        running.kill();

        let continued = || project.frontagent(&["chat", "--continue"]).model(&model);
        continued().reading("Where were we?\n/undo\n", 0);
        for part in ["Add a tax", "Wrote src/tax.ts", "cut short"] {
            assert_has(model.prompt("chat"), part);
        }
        assert_eq!(project.contents(), before);
        continued().reading("/redo\n", 0);
        assert_eq!(project.read("src/tax.ts"), TAX);
    }
}

#[test]
fn a_killed_turn_that_changed_nothing_hides_no_earlier_change() {
    let project = library();
    let hanging = Reply::text("Almost there, and done").pausing_after("Almost", &Latch::default());
    let model = saying([Reply::calls(&[creating("src/tax.ts", TAX)]), Reply::text("Added."), hanging]);
    chat(&project, &model).exits(0);
    let running = project.frontagent(&["chat", "-c", "Why?"]).model(&model).start();
    wait_until("it has asked", || model.requests().len() == 3);
    running.kill();
    project.frontagent(&["chat", "-c", "/undo"]).model(&model).exits(0);
    assert!(!project.has("src/tax.ts"));
}
