//! Every key of `[[expect]]` and `[[probe]]` holds for the right value, and fails for a wrong one.

use avoidance_conformance::play::{Clause, Failure, play};

use super::{PARRY, room};

/// The room as written, and turned, moved and in centimetres.
const FRAMES: [&str; 2] = [
    "",
    "[frame]\nrotation = [20, 30, 40]\noffset = [9, 8, 7]\nscale = 100",
];

fn failures(frame: &str, table: &str) -> Vec<Failure> {
    let scene = room("mode = \"character\"", &format!("{frame}\n{table}"));
    play(&scene, PARRY).unwrap().failures
}

fn assert_bites(table: &str, clause: fn(&'static str) -> Clause, cases: &[[&'static str; 3]]) {
    for frame in FRAMES {
        for &[key, right, wrong] in cases {
            let with = |value| failures(frame, &format!("{table}\n{key} = {value}"));
            assert_eq!(with(right), [], "{key} = {right}");
            let clauses: Vec<_> = with(wrong).iter().map(|it| it.clause).collect();
            assert_eq!(clauses, [clause(key)], "{key} = {wrong}");
        }
    }
}

#[test]
fn each_expectation_tells_right_from_wrong() {
    let cases = [
        ["x", "1.6", "1.603"],
        ["y", "{ max = 0.001 }", "{ min = 0.001 }"],
        ["z", "{ min = 2.99, max = 3.01 }", "{ min = 2, max = 2.99 }"],
        ["position", "[1.6, 0, 3]", "[1.6, 0.003, 3]"],
        ["distance", "1.6", "3.4"],
        ["along", "3", "-3"],
        ["gap", "0", "0.003"],
        ["moved", "0.05", "0.0707"],
        ["drift", "0.05", "3.4"],
        ["rise", "0", "0.003"],
        ["vx", "0", "0.01"],
        ["vy", "0", "-0.01"],
        ["vz", "3", "3.04"],
        ["speed", "3", "4.24"],
        ["progress", "0.5", "0.52"],
        ["pace", "0.707", "0.5"],
        ["velocity", "[0, 0, 3]", "[3, 0, 3]"],
        ["status", "'clear'", "'recovered'"],
        ["stuck_in", "[]", "['wall']"],
        ["contacts", "{ min = 1 }", "0"],
        ["touches", "'wall'", "'far'"],
        ["misses", "'far'", "'wall'"],
        ["grounded", "true", "false"],
        ["ground", "'walkable'", "'too_steep'"],
        ["ground_on", "'floor'", "'wall'"],
        ["ground_normal", "[0, 2, 0]", "[0.002, 1, 0]"],
        ["landed", "false", "true"],
        ["left_ground", "false", "true"],
        ["hit_ceiling", "false", "true"],
        ["stepped", "0", "0.003"],
        ["turned", "0", "0.2"],
        ["height", "1.8", "1.797"],
        ["count", "1", "0"],
    ];
    let table = "[[collider]]\nname = 'far'\nshape = 'sphere'\nradius = 1\nposition = [9, 9, 9]\n\
                 [expect]\naxis = [0, 0, 1]";
    assert_bites(table, Clause::Expect, &cases);
}

#[test]
fn each_probe_key_tells_right_from_wrong() {
    let cast = [
        ["distance", "1.6", "1.6003"],
        ["normal", "[-1, 0, 0]", "[1, 0, 0]"],
        ["collider", "'wall'", "'floor'"],
        ["miss", "false", "true"],
    ];
    assert_bites(
        "[[probe]]\nstart = [0, 1, 0]\ncast = [5, 0, 0]",
        Clause::Probe,
        &cast,
    );
    let overlap = [["depth", "0.1", "0.0997"]];
    assert_bites("[[probe]]\nstart = [0, -0.1, 0]", Clause::Probe, &overlap);
}

#[test]
fn a_failure_names_the_key_the_first_tick_and_both_values() {
    let failed = failures("", "[expect]\nfrom = 10\nx = { max = 1.01 }");
    let message = "expect `x`, tick 21: expected at most 1.01, got 1.05 (40 times in all)";
    assert_eq!(failed[0].to_string(), message);
}

#[test]
fn a_step_that_is_climbed_is_not_the_same_without_step_up() {
    let step = "[[collider]]\nshape = 'box'\nsize = [9, 0.5, 9]\nposition = [0, 0, 6]";
    let failed = failures(step, "[expect]\nsame_without_step = true");
    assert_eq!(failed[0].clause, Clause::Expect("same_without_step"));
}

#[test]
fn normal_is_about_every_contact() {
    let failed = |normal: &str| {
        let mut scene = room("start = [0, 1, 0]", &format!("[expect]\nnormal = {normal}"));
        let along_the_wall = play(&scene, PARRY).unwrap().failures.len();
        scene.inputs[0].velocity.y = -3.0;
        [along_the_wall, play(&scene, PARRY).unwrap().failures.len()]
    };
    assert_eq!(failed("[-1, 0, 0]"), [0, 1]);
    assert_eq!(failed("[-1, 0, 0.002]"), [1, 1]);
}
