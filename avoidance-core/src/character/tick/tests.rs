use glam::{DVec3, Vec3};

use super::Tick;
use super::walk::stride_count;
use crate::character::budget::{Budget, MAX_QUERIES};
use crate::character::data::{CharacterConfig, CharacterState, Gravity, Input, Stepped};
use crate::character::ride::Movers;
use crate::character::test_scene::*;
use crate::contract::PhysicsQuery;
use crate::geometry::Cuboid;
use crate::test_world::HEIGHT;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 20.0;

fn tick(context: &Context, state: &mut CharacterState, input: Input) -> Stepped<usize> {
    let mut stepped = Stepped::new(state.is_grounded());
    let movers = Movers::none(state, DT);
    Tick::new(context, &mut stepped, &mut (), movers.start).run(state, &input, &movers);
    stepped
}

/// The state after a tick at rest at `feet`.
fn resting(context: &Context, feet: DVec3) -> CharacterState {
    let mut state = CharacterState::new(feet.as_vec3(), HEIGHT);
    tick(context, &mut state, Input::velocity(Vec3::ZERO, DT));
    state
}

/// The state after `ticks` from the origin.
fn run(
    boxes: &[Cuboid],
    ticks: usize,
    input: impl Fn(usize, &CharacterState) -> Input,
) -> CharacterState {
    among(
        boxes,
        CharacterConfig::default(),
        DVec3::ZERO,
        |context, _| {
            let mut state = resting(context, DVec3::ZERO);
            for index in 0..ticks {
                let input = input(index, &state);
                tick(context, &mut state, input);
            }
            state
        },
    )
}

fn walking(velocity: Vec3, jump: Option<f32>) -> impl Fn(usize, &CharacterState) -> Input {
    move |index, state| {
        Gravity::new(GRAVITY).input(state, velocity, jump.filter(|_| index == 0), DT)
    }
}

#[test]
fn a_stride_is_at_most_half_a_radius_and_a_tick_has_sixteen() {
    among(
        &[],
        CharacterConfig::default(),
        DVec3::ZERO,
        |context, _| {
            assert_eq!(
                [0.0, 0.19, 0.21, 1000.0].map(|it| stride_count(context, DVec3::X * it)),
                [1, 1, 2, 16]
            );
        },
    );
}

#[test]
fn a_walk_crosses_stairs_at_full_pace_at_any_speed() {
    let stairs = [block(1.0, 0.2), block(1.3, 0.4), block(1.6, 0.6)];
    for ticks in [2, 20, 200] {
        let end = run(
            &stairs,
            ticks,
            walking(Vec3::X * 3.0 / (ticks as f32 * DT), None),
        );
        assert!(
            end.exact_position().distance(DVec3::new(3.0, 0.6, 0.0)) < 0.01,
            "{ticks}: {end:?}"
        );
    }
}

#[test]
fn a_wall_takes_its_share_of_the_velocity() {
    let end = run(
        &[block(1.0, 2.0)],
        30,
        walking(Vec3::new(3.0, 0.0, 2.0), None),
    );
    assert_close(end.velocity.as_dvec3(), DVec3::Z * 2.0);
}

#[test]
fn a_jump_follows_its_parabola() {
    let end = run(&[], 15, walking(Vec3::X * 2.0, Some(6.0)));
    assert_close(
        end.exact_position(),
        [0.5, 6.0 * 0.25 - 10.0 * 0.25 * 0.25, 0.0],
    );
    assert!(!end.is_grounded());
}

#[test]
fn the_open_tick_ends_where_the_general_one_does() {
    among(
        &[slope(-2.0, 20.0, 5.0)],
        CharacterConfig::default(),
        DVec3::ZERO,
        |context, _| {
            let mut open = resting(context, DVec3::Y * 1.5);
            for index in 0..60 {
                let input = walking(Vec3::new(1.0, 0.0, 2.0), None)(index, &open);
                let mut general = CharacterState {
                    is_in_the_open: false,
                    ..open
                };
                tick(context, &mut open, input);
                tick(context, &mut general, input);
                assert_close(open.exact_position(), general.exact_position());
                assert_eq!(open.is_grounded(), general.is_grounded());
            }
            assert!(open.is_in_the_open && open.is_grounded());
        },
    );
}

#[test]
fn a_slide_up_a_gentle_ramp_keeps_its_energy() {
    let input = |index, state: &CharacterState| {
        let velocity = if index == 0 {
            Vec3::X * 8.0
        } else {
            state.velocity
        };
        Input::slide(velocity, Vec3::NEG_Y * GRAVITY, DT)
    };
    let end = run(&[slope(1.0, 10.0, 5.0)], 25, input);
    assert!(end.position.y > 0.3);
    assert!((end.velocity.length_squared() + 2.0 * GRAVITY * end.position.y - 64.0).abs() < 0.1);
}

/// However few queries are left, the tick ends on a clear place on its way.
#[test]
fn a_tick_that_runs_out_of_queries_stays_at_its_last_verified_place() {
    let boxes = [block(0.6, 0.2), block(1.5, 2.0)];
    among(
        &boxes,
        CharacterConfig::default(),
        DVec3::ZERO,
        |context, _| {
            let (start, mut farthest) = (resting(context, DVec3::ZERO), 0.0);
            for left in 0..100 {
                let budget = Budget::default();
                let world = budget.meter(context.mover.world);
                let far_away = context.mover.sphere_at(DVec3::Y * 100.0, 1.0);
                (left..MAX_QUERIES).for_each(|_| world.overlap_capsule(&far_away, &mut |_| {}));
                let mut metered = context.among(&world);
                metered.budget = Some(&budget);
                let mut state = start;
                tick(&metered, &mut state, Input::displacement(Vec3::X * 2.0, DT));
                assert!(
                    context.mover.contacts_at(state.exact_position()).depth() <= 1e-3,
                    "{left}"
                );
                assert!(
                    state.position.x >= farthest && (left > 0 || state.position.x == 0.0),
                    "{left}"
                );
                farthest = state.position.x;
            }
            assert!((farthest - 1.1).abs() < 1e-3);
        },
    );
}
