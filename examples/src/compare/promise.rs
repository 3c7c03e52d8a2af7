//! Holds every character, ours or a peer's, to the promise of `docs/characters.md`.

use std::iter::once;

use avoidance_conformance::Scene;
use avoidance_conformance::oracle::Oracle;
use avoidance_conformance::play::{Clause, Failure, PlayError, Recording, judge_recordings};
use avoidance_core::glam::Vec3;

use super::PROMISED_DEPTH_MM;
use super::timing::Trace;
use super::walks::{GRAVITY, HEIGHT, RADIUS, TICK, WALK_MOVES, Walk, pill};

/// The promise's clauses by name, each with the judge's findings that break it. Depth is left out,
/// since it is measured for every mover.
pub const CLAUSES: [(&str, &[Clause]); 9] = [
    ("Never through", &[Clause::Through]),
    ("Never backward", &[Clause::Backward]),
    ("No gain", &[Clause::Speed]),
    ("Full share", &[Clause::Share, Clause::Stalled]),
    ("Steady", &[Clause::Shake]),
    ("Stays down", &[Clause::LeftGround]),
    ("Steps", &[Clause::Step]),
    ("Jumps", &[Clause::Jump]),
    ("Never hangs", &[Clause::Hang]),
];

/// The percentage of ticks that broke the promise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// In the order of [`CLAUSES`].
    pub by_clause: [f64; CLAUSES.len()],
    pub any: f64,
    /// Ticks that began or ended over a millimetre inside the skin. Few clauses can be judged from there.
    pub unjudged: f64,
}

/// A character that keeps a `skin` from surfaces is judged as a capsule that much larger, so that
/// the gap is no fault.
pub fn judge(
    world: &Scene,
    oracle: &Oracle,
    skin: f32,
    walks: &[Walk],
    traces: &[Trace],
) -> Result<Faults, PlayError> {
    let mut scene = world.clone();
    (scene.radius, scene.height) = (RADIUS + skin, HEIGHT + 2.0 * skin);
    (scene.gravity, scene.tick_rate) = (GRAVITY, TICK.recip());
    let recordings = walks.iter().zip(traces);
    let recordings = recordings.map(|(walk, trace)| recording(walk, trace, skin));
    let failures = judge_recordings(&scene, recordings)?;
    let share = |ticks: usize| 100.0 * ticks as f64 / (walks.len() * WALK_MOVES) as f64;
    let sunk = traces.iter().map(|trace| sunk_ticks(oracle, skin, trace));
    let percent = |clauses: &[Clause]| {
        let ticks = failures.iter().map(|walk| failed_ticks(walk, clauses));
        share(ticks.sum())
    };
    Ok(Faults {
        by_clause: CLAUSES.map(|(_, clauses)| percent(clauses)),
        any: percent(&CLAUSES.map(|(_, clauses)| clauses).concat()),
        unjudged: share(sunk.sum()),
    })
}

fn recording(walk: &Walk, trace: &Trace, skin: f32) -> Recording {
    let to_tip = Vec3::NEG_Y * skin;
    let (mut recording, mut rise_speed) = (Recording::new(walk.start + to_tip), 0.0);
    for (controls, end) in walk.controls.iter().zip(&trace.ends) {
        let (velocity, tip) = (controls.wish.with_y(rise_speed), end.position + to_tip);
        recording.push(velocity, controls.jump(), tip, end.is_grounded);
        rise_speed = end.rise_speed;
    }
    recording
}

/// How many ticks of one walk began or ended inside the skin. Its start is outside.
fn sunk_ticks(oracle: &Oracle, skin: f32, trace: &Trace) -> usize {
    let is_sunk = |position: Vec3| {
        let deepest = || oracle.deepest(&pill(position).with_radius((RADIUS + skin).into()));
        !position.is_finite() || deepest().is_some_and(|it| it.depth * 1e3 > PROMISED_DEPTH_MM)
    };
    let ends = trace.ends.map(|end| is_sunk(end.position));
    let starts = once(false).chain(ends);
    starts
        .zip(ends)
        .filter(|&(start, end)| start || end)
        .count()
}

/// On how many ticks of one walk any of the `clauses` failed.
fn failed_ticks(failures: &[Failure], clauses: &[Clause]) -> usize {
    let ticks = failures.chunk_by(|a, b| a.tick == b.tick);
    let counts = |failure: &Failure| clauses.contains(&failure.clause);
    ticks.filter(|tick| tick.iter().any(counts)).count()
}

#[cfg(test)]
mod tests {
    use avoidance_conformance::scene::{Collider, Shape};

    use super::*;
    use crate::compare::timing::{End, Entrant, race};
    use crate::compare::walks::Controls;

    /// The faults of a character that glides 2 cm over a floor, at this `share` of its wish.
    fn glider(share: f32, jumps: bool, skin: f32) -> Faults {
        let wish = Vec3::X * 3.0;
        let walks = [Walk {
            start: Vec3::Y * 0.02,
            moves: [Vec3::ZERO; WALK_MOVES],
            controls: [Controls { wish, jumps }; WALK_MOVES],
        }];
        let glide = move |position: &mut Vec3, controls: Controls| {
            *position += controls.wish * share * TICK;
            End {
                position: *position,
                is_grounded: true,
                rise_speed: 0.0,
            }
        };
        let entrant: Entrant = Box::new(move |heat| heat.play(|start| start, glide));
        let traces = race(&mut [entrant], &walks, 1);
        let floor = Scene::of([Collider::new(Shape::Plane)]);
        judge(&floor, &Oracle::new(&floor), skin, &walks, &traces[0]).unwrap()
    }

    #[test]
    fn a_skin_is_no_fault_and_hides_none() {
        assert_eq!(glider(1.0, false, 0.02), Faults::default());
        // The first tick has no ground behind it, so 59 of 60 are judged.
        let all = 100.0 * 59.0 / 60.0;
        for (faults, broken) in [
            (glider(0.9, false, 0.02), "Full share"),
            (glider(1.1, false, 0.02), "No gain"),
            (glider(1.0, true, 0.02), "Jumps"),
        ] {
            let by_clause = CLAUSES.map(|(name, _)| if name == broken { all } else { 0.0 });
            assert_eq!((faults.by_clause, faults.any), (by_clause, all));
        }
    }

    #[test]
    fn ticks_inside_the_skin_are_counted_apart() {
        let faults = glider(1.0, false, 0.03);
        assert_eq!((faults.unjudged, faults.any), (100.0, 0.0));
    }
}
