//! Characters and dynamic bodies, written once for rapier's helper and for the Bevy plugin.

pub mod pushing;
pub mod riding;
pub mod shoves;

use std::fmt::Debug;

use avoidance_core::CharacterMass;
use avoidance_core::glam::{Quat, Vec3};

pub use crate::stepping::{DT, GRAVITY};

pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
/// The default character's.
pub const MASS: f32 = 70.0;

#[derive(Clone, Copy)]
pub enum Shape {
    Box(Vec3),
    Ball(f32),
}

/// A body with a friction of 0.5.
#[derive(Clone)]
pub struct Body {
    /// The first has all the mass, and is the one whose id is returned.
    pub parts: Vec<(Shape, Vec3)>,
    pub position: Vec3,
    /// `None` is fixed.
    pub mass: Option<f32>,
    pub velocity: Vec3,
    pub restitution: f32,
    pub damping: f32,
    pub floats: bool,
    pub turns: bool,
}

impl Body {
    pub fn fixed(size: [f32; 3], position: [f32; 3]) -> Self {
        Self {
            parts: vec![(Shape::Box(size.into()), Vec3::ZERO)],
            position: position.into(),
            mass: None,
            velocity: Vec3::ZERO,
            restitution: 0.0,
            damping: 0.0,
            floats: false,
            turns: true,
        }
    }

    pub fn block(mass: f32, size: [f32; 3], position: [f32; 3]) -> Self {
        let mass = Some(mass);
        Self {
            mass,
            ..Self::fixed(size, position)
        }
    }

    pub fn ball(mass: f32, radius: f32, position: [f32; 3]) -> Self {
        Self {
            parts: vec![(Shape::Ball(radius), Vec3::ZERO)],
            ..Self::block(mass, [0.0; 3], position)
        }
    }

    pub fn moving(mut self, velocity: [f32; 3]) -> Self {
        self.velocity = velocity.into();
        self
    }

    /// With no gravity.
    pub fn floating(mut self) -> Self {
        self.floats = true;
        self
    }

    pub fn upright(mut self) -> Self {
        self.turns = false;
        self
    }

    pub fn with_part(mut self, size: [f32; 3], offset: [f32; 3]) -> Self {
        self.parts.push((Shape::Box(size.into()), offset.into()));
        self
    }
}

/// What one tick did to the player.
pub struct Report<Id> {
    pub velocity: Vec3,
    pub is_grounded: bool,
    pub is_stuck: bool,
    /// The collider and the impulse.
    pub shove: Option<(Id, f32)>,
}

/// An engine with one player in it, run as a game would.
pub trait Arena {
    type Id: Copy + Eq + Debug;

    /// The player's gravity is the engine's.
    fn new(feet: Vec3, mass: CharacterMass) -> Self;
    fn add(&mut self, body: Body) -> Self::Id;
    /// Lets the body turn only about its centre's Z axis.
    fn hinge(&mut self, collider: Self::Id);
    /// Gives the player a collision margin and a solid collider that sticks out along X.
    fn add_margin_and_limb(&mut self);
    fn pose(&self, collider: Self::Id) -> (Vec3, Quat);
    fn velocity(&self, collider: Self::Id) -> Vec3;
    fn set_velocity(&mut self, collider: Self::Id, velocity: Vec3);
    fn tick(&mut self, wish: Vec3, jump: Option<f32>) -> Report<Self::Id>;
    fn feet(&self) -> Vec3;

    fn position(&self, collider: Self::Id) -> Vec3 {
        self.pose(collider).0
    }

    fn run(&mut self, wish: Vec3, ticks: u32) {
        for _ in 0..ticks {
            assert!(!self.tick(wish, None).is_stuck, "stuck at {}", self.feet());
        }
    }

    fn idle(&mut self, ticks: u32) {
        self.run(Vec3::ZERO, ticks);
    }
}

/// The player stands at the origin.
pub fn on_a_floor<A: Arena>(mass: CharacterMass) -> A {
    let mut arena = A::new(Vec3::ZERO, mass);
    arena.add(Body::fixed([100.0, 1.0, 100.0], [0.0, -0.5, 0.0]));
    arena.idle(2);
    arena
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, within: f32) {
    assert!(
        (actual - expected).abs() <= within,
        "{actual} is not {expected} ± {within}"
    );
}

/// Stamps out the tests of this folder for one [`Arena`].
macro_rules! meeting_tests {
    ($arena:ty) => {
        meeting_tests!(
            $arena:
            shoves::a_light_ball_moves_it_under_a_centimetre,
            shoves::a_rolling_ball_underfoot_does_not_carry_it,
            shoves::a_marble_that_wedges_under_its_foot_does_not_move_it,
            shoves::a_ball_bounces_off_by_its_restitution,
            shoves::a_fast_ball_that_misses_flies_on,
            shoves::a_crate_comes_to_rest_on_its_head,
            shoves::nothing_that_falls_on_it_teleports_it,
            shoves::a_shower_of_balls_neither_moves_nor_enters_it,
            shoves::a_heavy_body_shoves_it_and_shares_its_momentum,
            shoves::a_heavier_character_is_shoved_less,
            shoves::a_wall_behind_it_stops_the_body,
            shoves::a_light_crate_that_is_driven_into_it_shoves_it,
            shoves::a_resting_boulder_is_left_alone,
            pushing::no_push_moves_nothing_whatever_colliders_it_has,
            pushing::the_limit_decides_what_moves,
            pushing::the_velocity_keeps_the_pace_of_a_crate,
            pushing::a_jammed_crate_gives_no_pace,
            pushing::a_jump_throws_off_a_light_crate,
            pushing::a_crate_that_is_pushed_into_a_wall_comes_to_rest_outside_it,
            pushing::its_own_push_is_no_shove,
            pushing::a_box_that_it_kicks_under_its_foot_gives_it_no_speed,
            riding::it_does_not_stop_a_dynamic_lift,
            riding::it_neither_stops_nor_drives_a_raft_by_its_rail,
            riding::it_keeps_its_place_on_a_damped_raft,
            riding::it_rides_a_truck_beside_the_cargo,
            riding::its_weight_tips_a_see_saw,
            riding::its_weight_lowers_a_raft_by_what_it_displaces,
            riding::its_weight_leaves_a_light_crate_steady
        );
    };
    ($arena:ty: $($module:ident::$name:ident),*) => {$(
        #[test]
        fn $name() {
            crate::meeting::$module::$name::<$arena>();
        }
    )*};
}
