//! The expectations that compare a play with a second one.

use super::measure::RESTING_GAP;
use super::stage::{Order, Stage};
use super::{Clause, Failure, PlayError, Played, Row};
use crate::backend::Engine;
use crate::scene::{Expect, Scene};

pub(super) fn check(
    scene: &Scene,
    engine: Engine,
    first: &Played,
) -> Result<Vec<Failure>, PlayError> {
    let last = scene.ticks();
    let mut failures = Vec::new();
    for expect in &scene.expect {
        let window = expect.window(last);
        if expect.replays {
            let mut stage = Stage::new(scene, engine, Order::Written)?;
            stage.record(window.start() - 1)?;
            stage.rebuild()?;
            let second = stage.record(last)?;
            failures.extend(difference(
                "replays",
                expect,
                first,
                &second,
                Row::same_bits,
            ));
        }
        if expect.any_order {
            let second = Stage::new(scene, engine, Order::Reversed)?.record(last)?;
            failures.extend(difference(
                "any_order",
                expect,
                first,
                &second,
                Row::same_bits,
            ));
        }
        if expect.same_without_step {
            let mut stepless = scene.clone();
            stepless.max_step = 0.0;
            let second = Stage::new(&stepless, engine, Order::Written)?.record(last)?;
            let within = (expect.within).unwrap_or(RESTING_GAP * f64::from(scene.length_unit));
            let within = within as f32 * scene.frame.scale;
            let agree = |a: &Row, b: &Row| {
                !window.contains(&a.tick) || a.position.distance(b.position) <= within
            };
            failures.extend(difference(
                "same_without_step",
                expect,
                first,
                &second,
                agree,
            ));
        }
    }
    Ok(failures)
}

/// The first row of the `second` play that does not agree with the same tick of the `first`.
fn difference(
    key: &'static str,
    expect: &Expect,
    first: &Played,
    second: &Played,
    agree: impl Fn(&Row, &Row) -> bool,
) -> Option<Failure> {
    let text = |row: &Row| format!("{} ({})", row.position, row.status);
    second.rows_of(expect.who).iter().find_map(|again| {
        let row = &first.rows_of(expect.who)[again.tick as usize - 1];
        let failure = || Failure::new(Clause::Expect(key), row.tick, text(row), text(again));
        (!agree(row, again)).then(|| failure().of(expect.who))
    })
}
