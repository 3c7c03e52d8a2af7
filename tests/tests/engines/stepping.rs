//! Pushing and riding, written once for any engine that simulates.

use std::fmt::Debug;

use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{
    Character, CharacterConfig, CharacterState, Contact, Crowd, Gravity, Ground, PhysicsQuery,
    Push, Status, Stepped,
};

pub const DT: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 9.81;
/// Of every surface. With it, `FORCE` slides up to 102 kg.
pub const FRICTION: f32 = 0.5;
const FORCE: f32 = 500.0;
const RADIUS: f32 = 0.4;

/// The promise: a capsule rests within this of touching.
const REST: f32 = 0.002;

/// The engines let a resting body sink by up to this.
const ENGINE_SLOP: f32 = 0.005;

/// What moves a box.
#[derive(Clone, Copy)]
pub enum Kind {
    Fixed,
    /// Of this mass.
    Dynamic(f32),
    /// Its body is at `position - arm`, and has its centre of mass there.
    Kinematic {
        arm: Vec3,
    },
}

/// A simulating engine, with boxes in it.
pub trait Game: Default {
    type Id: Copy + Eq + Debug;

    fn add_box(&mut self, kind: Kind, size: Vec3, position: Vec3) -> Self::Id;
    fn drive(&mut self, collider: Self::Id, linear: Vec3, angular: Vec3);
    fn lock_rotation(&mut self, collider: Self::Id);
    /// Of the collider's body.
    fn pose(&self, collider: Self::Id) -> (Vec3, Quat);
    fn step(&mut self);
    fn view<R>(&mut self, ask: impl FnOnce(&dyn PhysicsQuery<ColliderId = Self::Id>) -> R) -> R;
    fn push(
        &mut self,
        push: &Push,
        contacts: &[Contact<impl Copy + Into<Option<Self::Id>>>],
        velocity: Vec3,
    );
}

struct Player {
    character: Character,
    state: CharacterState,
}

impl Player {
    fn at(feet: Vec3) -> Self {
        let character = Character::new(RADIUS, 1.8, CharacterConfig::default()).unwrap();
        let state = character.spawn(feet);
        Self { character, state }
    }

    /// The order that the manual gives: the engine steps, the character moves, and then it pushes.
    fn tick<G: Game>(&mut self, game: &mut G, wish: Vec3) -> Stepped<G::Id> {
        game.step();
        let input = Gravity::new(GRAVITY).input(&self.state, wish, None, DT);
        let stepped = game.view(|world| self.character.step(world, &mut self.state, input));
        let stepped = stepped.unwrap();
        assert!(!stepped.status().is_stuck(), "stuck at {}", self.feet());
        game.push(&Push::new(FORCE).unwrap(), stepped.contacts(), wish);
        stepped
    }

    fn run<G: Game>(&mut self, game: &mut G, wish: Vec3, ticks: u32) {
        for _ in 0..ticks {
            _ = self.tick(game, wish);
        }
    }

    fn feet(&self) -> Vec3 {
        self.state.position()
    }
}

fn with_floor<G: Game>() -> G {
    let mut game = G::default();
    game.add_box(Kind::Fixed, Vec3::new(100.0, 1.0, 100.0), Vec3::Y * -0.5);
    game
}

/// Too high to step on, and too long to tip over. Its near face is at x = 1.
fn add_crate<G: Game>(game: &mut G, mass: f32, z: f32) -> G::Id {
    game.add_box(
        Kind::Dynamic(mass),
        Vec3::new(2.0, 1.0, 1.0),
        Vec3::new(2.0, 0.5, z),
    )
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, within: f32) {
    assert!(
        (actual - expected).abs() <= within,
        "{actual} is not {expected} ± {within}"
    );
}

#[track_caller]
fn assert_stands_on<Id: Copy + Eq + Debug>(stepped: &Stepped<Id>, collider: Id) {
    let ground = stepped.ground();
    assert!(
        matches!(ground, Ground::Walkable(it) if it.collider == collider),
        "{ground:?}"
    );
}

pub fn a_light_crate_is_pushed_at_the_walkers_pace<G: Game>() {
    for mass in [0.1, 2.0, 20.0] {
        let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::ZERO));
        let load = add_crate(&mut game, mass, 0.0);
        player.run(&mut game, Vec3::X, 60);
        let start = game.pose(load).0.x;
        for _ in 0..120 {
            let before = game.pose(load).0.x;
            _ = player.tick(&mut game, Vec3::X);
            assert!(
                game.pose(load).0.x - before < 1.05 * DT,
                "{mass} kg is shot away"
            );
        }
        // Friction takes up to `FRICTION * GRAVITY * DT` of the pace back in each step.
        let pace = (game.pose(load).0.x - start) / 2.0;
        assert_near(pace, 1.0, FRICTION * GRAVITY * DT + 0.01);
        assert_near(game.pose(load).0.x - player.feet().x, 1.0 + RADIUS, 0.05);
    }
}

pub fn a_heavy_crate_blocks<G: Game>() {
    let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::ZERO));
    let load = add_crate(&mut game, 1000.0, 0.0);
    player.run(&mut game, Vec3::X * 4.0, 240);
    assert_near(game.pose(load).0.x, 2.0, ENGINE_SLOP);
    assert_near(player.feet().x, 1.0 - RADIUS, ENGINE_SLOP + REST);
}

pub fn the_force_limit_sets_a_crates_acceleration<G: Game>() {
    let (mass, seconds) = (80.0, 1.0);
    let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::X * (1.0 - RADIUS)));
    let load = add_crate(&mut game, mass, 0.0);
    player.run(&mut game, Vec3::ZERO, 10);
    player.run(&mut game, Vec3::X * 4.0, 61);
    let expected = (FORCE / mass - FRICTION * GRAVITY) * seconds * seconds / 2.0;
    assert_near(game.pose(load).0.x - 2.0, expected, 0.1 * expected);
}

pub fn a_sleeping_crate_wakes<G: Game>() {
    let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::ZERO));
    let load = add_crate(&mut game, 10.0, 0.0);
    player.run(&mut game, Vec3::ZERO, 300);
    assert_eq!(
        game.view(|world| world.motion(load)),
        None,
        "it has not fallen asleep"
    );
    player.run(&mut game, Vec3::X, 120);
    assert!(game.pose(load).0.x > 3.0);
}

pub fn a_crate_against_a_wall_stops_the_walker<G: Game>() {
    let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::ZERO));
    let load = add_crate(&mut game, 10.0, 0.0);
    game.add_box(
        Kind::Fixed,
        Vec3::new(1.0, 4.0, 10.0),
        Vec3::new(4.5, 2.0, 0.0),
    );
    player.run(&mut game, Vec3::X, 180);
    assert_near(game.pose(load).0.x, 3.0, 2.0 * ENGINE_SLOP);
    assert_near(player.feet().x, 2.0 - RADIUS, 2.0 * ENGINE_SLOP + REST);
}

pub fn standing_on_a_crate_is_steady<G: Game>() {
    for mass in [0.5, 50.0] {
        let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::new(2.7, 1.0, 0.3)));
        let load = add_crate(&mut game, mass, 0.0);
        player.run(&mut game, Vec3::ZERO, 30);
        let (feet, center) = (player.feet(), game.pose(load).0);
        assert_near(feet.y, 1.0, ENGINE_SLOP + REST);
        for _ in 0..300 {
            assert_stands_on(&player.tick(&mut game, Vec3::ZERO), load);
            assert_near(player.feet().distance(feet), 0.0, 0.001);
        }
        player.run(&mut game, -Vec3::X, 60);
        assert_near(player.feet().x, feet.x - 1.0, REST);
        assert_near(game.pose(load).0.distance(center), 0.0, 0.001);
    }
}

pub fn two_crates_side_by_side_are_both_pushed<G: Game>() {
    let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::ZERO));
    let loads = [-0.51, 0.51].map(|z| add_crate(&mut game, 10.0, z));
    loads.into_iter().for_each(|load| game.lock_rotation(load));
    player.run(&mut game, Vec3::X, 90);
    for load in loads {
        assert_near(game.pose(load).0.x, 2.85, 0.1);
    }
}

pub fn a_push_off_centre_turns_a_body_unless_that_is_locked<G: Game>() {
    for is_locked in [false, true] {
        let mut game = G::default();
        let load = game.add_box(Kind::Dynamic(2.0), Vec3::ONE, Vec3::ZERO);
        if is_locked {
            game.lock_rotation(load);
        }
        game.step();
        let edge = game.pose(load).0 + Vec3::new(-0.5, 0.0, 0.5);
        game.push(
            &Push::new(FORCE).unwrap(),
            &[Contact::new(load, edge, -Vec3::X)],
            Vec3::X,
        );
        let motion = game.view(|world| world.motion(load)).unwrap();
        // A unit cube's moment is a sixth of its mass, so turning makes 0.6 of the edge's pace.
        let turning = if is_locked { 0.0 } else { 0.6 };
        assert_near(motion.linear.x, 1.0 - turning, 1e-4);
        assert_near(motion.angular.y * 0.5, turning, 1e-4);
    }
}

pub fn a_member_of_a_crowd_pushes_too<G: Game>() {
    let (
        mut game,
        Player {
            character,
            mut state,
        },
    ) = (with_floor::<G>(), Player::at(Vec3::ZERO));
    let load = add_crate(&mut game, 10.0, 0.0);
    let mut crowd = Crowd::new(2.0).unwrap();
    let beside = character.spawn(Vec3::new(0.5, 0.0, 0.75));
    crowd.insert(character.capsule(&beside)).unwrap();
    for _ in 0..120 {
        game.step();
        let input = Gravity::new(GRAVITY).input(&state, Vec3::X, None, DT);
        let stepped =
            game.view(|world| character.step(&crowd.over(world, None), &mut state, input));
        game.push(
            &Push::new(FORCE).unwrap(),
            stepped.unwrap().contacts(),
            Vec3::X,
        );
    }
    assert_near(state.position().z, -0.05, 0.02);
    assert!(game.pose(load).0.x > 3.0);
}

/// A floor, and a crate that just touches a capsule at the origin.
pub fn heavy_crate_ahead<G: Game>(game: &mut G) -> G::Id {
    *game = with_floor();
    game.add_box(
        Kind::Dynamic(1000.0),
        Vec3::ONE,
        Vec3::new(RADIUS + 0.5, 0.5, 0.0),
    )
}

pub fn travel_in_a_second<G: Game>(game: &mut G, load: G::Id) -> f32 {
    let start = game.pose(load).0.x;
    (0..60).for_each(|_| game.step());
    game.pose(load).0.x - start
}

/// A deck of 8 by 8 whose top is at y = 0, and a rider who has settled on it.
fn on_a_deck<G: Game>(game: &mut G, arm: Vec3, feet: Vec3) -> (G::Id, Player) {
    let size = Vec3::new(8.0, 0.5, 8.0);
    let deck = game.add_box(Kind::Kinematic { arm }, size, Vec3::Y * -0.25);
    let mut player = Player::at(feet);
    player.run(game, Vec3::ZERO, 3);
    (deck, player)
}

pub fn a_rider_keeps_its_place_on_a_swaying_lift<G: Game>() {
    for arm in [Vec3::ZERO, Vec3::new(3.0, 1.0, 0.0)] {
        let mut game = G::default();
        let (deck, mut player) = on_a_deck(&mut game, arm, Vec3::ZERO);
        let seat = player.feet() - game.pose(deck).0;
        for tick in 0..400 {
            let time = tick as f32 * DT;
            let velocity = Vec3::new(3.0 * (2.0 * time).sin(), 2.0 * time.cos(), 1.0);
            game.drive(deck, velocity, Vec3::ZERO);
            let stepped = player.tick(&mut game, Vec3::ZERO);
            assert_stands_on(&stepped, deck);
            assert_eq!(stepped.status(), Status::Clear);
            assert_near(
                (player.feet() - game.pose(deck).0).distance(seat),
                0.0,
                REST,
            );
        }
        assert_near(player.feet().z, 400.0 * DT, REST);
    }
}

pub fn a_rider_goes_round_with_a_turntable<G: Game>() {
    for arm in [Vec3::ZERO, Vec3::X * 2.0] {
        let mut game = G::default();
        let (deck, mut player) = on_a_deck(&mut game, arm, Vec3::X * 3.0);
        let (seat, mut turned) = (player.feet() - game.pose(deck).0, Quat::IDENTITY);
        game.drive(deck, Vec3::ZERO, Vec3::Y);
        for _ in 0..400 {
            let stepped = player.tick(&mut game, Vec3::ZERO);
            assert_stands_on(&stepped, deck);
            turned = stepped.turn() * turned;
            let (axis, rotation) = game.pose(deck);
            assert_near(player.feet().distance(axis + rotation * seat), 0.0, 0.01);
        }
        let expected = Quat::from_rotation_y(400.0 * DT);
        assert_near((turned * Vec3::X).distance(expected * Vec3::X), 0.0, 0.001);
    }
}

pub fn a_wall_stops_the_rider_and_the_deck_goes_on<G: Game>() {
    let mut game = G::default();
    let (deck, mut player) = on_a_deck(&mut game, Vec3::ZERO, Vec3::ZERO);
    game.add_box(
        Kind::Fixed,
        Vec3::new(1.0, 3.0, 9.0),
        Vec3::new(1.5, 1.6, 0.0),
    );
    game.drive(deck, Vec3::X, Vec3::ZERO);
    player.run(&mut game, Vec3::ZERO, 120);
    assert_near(game.pose(deck).0.x, 2.0, REST);
    assert_near(player.feet().x, 1.0 - RADIUS, REST);
}

pub fn a_kinematic_wall_pushes_an_idle_character<G: Game>() {
    for arm in [Vec3::ZERO, Vec3::Z] {
        let (mut game, mut player) = (with_floor::<G>(), Player::at(Vec3::ZERO));
        let wall = game.add_box(
            Kind::Kinematic { arm },
            Vec3::splat(2.0),
            Vec3::new(-2.0, 1.0, 0.0),
        );
        game.drive(wall, Vec3::X, Vec3::ZERO);
        player.run(&mut game, Vec3::ZERO, 120);
        assert_near(player.feet().x, 1.0 + RADIUS, REST);
    }
}

/// Stamps out the tests above for one [`Game`].
macro_rules! stepping_tests {
    ($game:ty) => {
        stepping_tests!(
            $game:
            a_light_crate_is_pushed_at_the_walkers_pace,
            a_heavy_crate_blocks,
            the_force_limit_sets_a_crates_acceleration,
            a_sleeping_crate_wakes,
            a_crate_against_a_wall_stops_the_walker,
            standing_on_a_crate_is_steady,
            two_crates_side_by_side_are_both_pushed,
            a_push_off_centre_turns_a_body_unless_that_is_locked,
            a_member_of_a_crowd_pushes_too,
            a_rider_keeps_its_place_on_a_swaying_lift,
            a_rider_goes_round_with_a_turntable,
            a_wall_stops_the_rider_and_the_deck_goes_on,
            a_kinematic_wall_pushes_an_idle_character
        );
    };
    ($game:ty: $($name:ident),*) => {$(
        #[test]
        fn $name() {
            crate::stepping::$name::<$game>();
        }
    )*};
}
