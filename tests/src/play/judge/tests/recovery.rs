use super::*;
use crate::scene::Standing;

/// What fails when an idle character at the origin reports a recovery to `x`, from a wall at `wall`.
fn recover(wall: f32, x: f32) -> Vec<Clause> {
    let scene = world([block(wall, 2.0)]);
    Puppet::standing(&scene, [-3.0, 0.0]).step(0.0, [x, 0.0], |step| {
        (step.from, step.status) = (stance([0.0, 0.0]), Standing::Recovered);
    })
}

#[test]
fn a_recovery_needs_an_overlap() {
    assert_eq!(recover(0.39, -0.01), []);
    assert_eq!(recover(0.4, -0.01), [Clause::Recovery]);
}

#[test]
fn a_recovery_goes_no_farther_than_the_way_out_and_a_move() {
    assert_eq!(recover(0.3, -0.1), []);
    assert_eq!(recover(0.3, -0.9), [Clause::Recovery]);
}
