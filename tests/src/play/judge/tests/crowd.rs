//! Other characters, which block or yield.

use avoidance_core::glam::Vec3;

use super::{Puppet, STRIDE, airborne, block, stance, world};
use crate::play::Clause;
use crate::play::step::Step;
use crate::scene::{Scene, Standing};

/// A neighbour that asks for `wish` along x.
fn neighbour(wish: f32, from: [f32; 2], to: [f32; 2]) -> Step {
    Step {
        who: 1,
        from: stance(from),
        to: stance(to),
        asked: Vec3::X * wish,
        ..Step::default()
    }
}

/// A puppet at the origin, one tick after its first.
fn beside(scene: &Scene, other: Step) -> Puppet<'_> {
    let mut puppet = Puppet::standing(scene, [0.0, 0.0]);
    puppet.others = vec![other];
    puppet
}

fn yielding(mut scene: Scene) -> Scene {
    scene.yielding = true;
    scene
}

#[test]
fn depth_is_measured_once_all_have_stepped() {
    let scene = world([]);
    let follows =
        |x| beside(&scene, neighbour(0.0, [0.8, 0.0], [x, 0.0])).walk(STRIDE, [STRIDE, 0.0]);
    assert_eq!(follows(0.85), []);
    assert_eq!(follows(0.84), [Clause::Inside]);
}

#[test]
fn a_neighbour_that_only_touches_makes_no_one_stuck_and_moves_no_one() {
    let scene = world([]);
    let pushed = || beside(&scene, neighbour(-STRIDE, [0.8, 0.0], [0.8, 0.0]));
    assert_eq!(pushed().walk(0.0, [0.0, 0.0]), []);
    assert_eq!(pushed().walk(0.0, [-0.01, 0.0]), [Clause::Shake]);
    let stuck = |step: &mut Step| step.status = Standing::Stuck;
    assert_eq!(pushed().step(0.0, [0.0, 0.0], stuck), [Clause::Stuck]);
}

#[test]
fn a_jump_is_owed_beside_a_neighbour_and_not_under_one() {
    let scene = world([]);
    let fails_to_jump = |place| {
        let jumps = |step: &mut Step| step.jump = Some(6.0);
        beside(&scene, neighbour(0.0, place, place)).step(0.0, [0.0, 0.0], jumps)
    };
    assert_eq!(fails_to_jump([0.8, 0.0]), [Clause::Jump]);
    assert_eq!(fails_to_jump([0.0, 1.8]), []);
}

#[test]
fn it_may_stand_on_a_head_but_not_hang_there() {
    let scene = world([]);
    let stays = |edit: fn(&mut Step)| {
        let mut puppet = Puppet::standing(&scene, [0.0, 1.8]);
        puppet.others = vec![neighbour(0.0, [0.0, 0.0], [0.0, 0.0])];
        Vec::from_iter((0..40).flat_map(|_| puppet.step(0.0, [0.0, 1.8], edit)))
    };
    assert_eq!(stays(|_| {}), []);
    assert_eq!(stays(airborne), [Clause::Hang]);
}

#[test]
fn yielding_members_overlap_by_half_a_radius_or_as_deep_as_they_began() {
    let scene = yielding(world([]));
    let pressed =
        |from, to| beside(&scene, neighbour(-STRIDE, [from, 0.0], [to, 0.0])).walk(0.0, [0.0, 0.0]);
    assert_eq!(pressed(0.62, 0.6), []);
    assert_eq!(pressed(0.62, 0.59), [Clause::Inside]);
    assert_eq!(pressed(0.3, 0.3), []);
    assert_eq!(pressed(0.3, 0.29), [Clause::Stuck]);
}

#[test]
fn a_shove_is_no_faster_than_the_fastest_wish_and_enters_no_wall() {
    let shoved = |scene: Scene, x| {
        let other = neighbour(STRIDE, [-0.8, 0.0], [-0.75, 0.0]);
        beside(&yielding(scene), other).walk(0.0, [x, 0.0])
    };
    assert_eq!(shoved(world([]), STRIDE), []);
    assert_eq!(shoved(world([]), 0.06), [Clause::Speed]);
    assert_eq!(shoved(world([block(0.4, 3.0)]), 0.0), []);
    assert_eq!(shoved(world([block(0.4, 3.0)]), 0.002), [Clause::Inside]);
}

#[test]
fn a_neighbour_excuses_only_a_walk_that_it_can_have_touched() {
    let slow = |scene: &Scene, x: f32| {
        beside(scene, neighbour(0.0, [x, 0.0], [x, 0.0])).walk(STRIDE, [STRIDE / 2.0, 0.0])
    };
    let (blocking, yielding) = (world([]), yielding(world([])));
    assert_eq!(
        [slow(&blocking, 1.1), slow(&yielding, 1.1)],
        [[Clause::Share]; 2]
    );
    assert_eq!(slow(&blocking, -0.8), [Clause::Share]);
    assert_eq!([slow(&blocking, 0.825), slow(&yielding, -0.8)], [[], []]);
}
