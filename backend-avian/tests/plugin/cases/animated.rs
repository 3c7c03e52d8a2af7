//! Platforms that are animated by their `Transform`.

use super::prelude::bevy::ecs::{self as bevy_ecs, schedule::ScheduleLabel};
use super::prelude::*;

/// The error in a speed that is measured between positions within 100 m of the origin, a frame apart.
const SPEED_ROUNDING: f32 = 0.01;
const FRAME_RATES: [f32; 3] = [24., 60., 144.];
/// The default controller's.
const GRAVITY: f32 = 20.;

/// A deck whose top is at y = 0.
struct Ride {
    game: Game,
    deck: Entity,
    rate: f32,
}

impl Ride {
    fn new(rate: f32) -> Self {
        let mut game = Game::empty();
        let slab = block([-20., -0.5, -20.], [20., 0., 20.]);
        let deck = game.spawn((RigidBody::Kinematic, slab));
        game.set_steps_a_frame(RATE as f32 / rate);
        Self { game, deck, rate }
    }

    fn run(&mut self, seconds: f32) {
        self.game.run((seconds * self.rate) as usize);
    }

    /// A player who has settled on the deck.
    fn board(&mut self) -> Entity {
        let player = self.game.player(Vec3::ZERO);
        self.run(0.25);
        player
    }

    fn board_as_child(&mut self) -> Entity {
        let place = (standing_at(Vec3::Y * 0.25), ChildOf(self.deck));
        let player = self.game.spawn((CharacterController::default(), place));
        self.run(0.25);
        player
    }

    fn animate(&mut self, entity: Entity, schedule: impl ScheduleLabel, velocity: Vec3) {
        let advance = move |time: Res<Time>, mut all: Query<&mut Transform>| {
            if let Ok(mut transform) = all.get_mut(entity) {
                transform.translation += velocity * time.delta_secs();
            }
        };
        self.game.0.add_systems(schedule, advance);
    }

    fn seat(&self, player: Entity) -> Vec3 {
        self.game.get::<Position>(player).0 - self.game.get::<Position>(self.deck).0
    }

    /// The longest way that the deck goes in one jerk.
    fn jerk(&self, speed: f32) -> f32 {
        speed * (DT + 1. / self.rate)
    }
}

/// Its velocity in the world along X.
fn drift(game: &Game, player: Entity) -> f32 {
    (game.output(player).velocity() + game.output(player).inherited_velocity()).x
}

/// Each frame rate with each schedule that a game animates in.
fn rates_and_schedules() -> impl Iterator<Item = (f32, impl ScheduleLabel + Copy)> {
    let schedules = [Update.intern(), FixedUpdate.intern()];
    (FRAME_RATES.into_iter()).flat_map(move |rate| schedules.map(|it| (rate, it)))
}

#[test]
fn a_child_of_an_animated_deck_or_of_its_parent_is_carried_once() {
    for (rate, schedule) in rates_and_schedules() {
        for is_sibling in [false, true] {
            let mut ride = Ride::new(rate);
            let mut parent = ride.deck;
            if is_sibling {
                parent = ride.game.spawn(Transform::from_xyz(0., -0.25, 0.));
                let place = (Transform::default(), ChildOf(parent));
                ride.game.entity(ride.deck).insert(place);
            }
            let place = (standing_at(Vec3::Y * 0.25), ChildOf(parent));
            let player = ride.game.spawn((CharacterController::default(), place));
            ride.run(0.25);
            let seat = ride.seat(player);
            ride.animate(parent, schedule, Vec3::X * 4.);
            ride.run(1.);
            assert_near(ride.seat(player), seat.into(), REST);

            ride.game.input(player).jump = Some(6.);
            let peak = ride.game.peak(player, rate as usize);
            // A frame can miss the top by half its length.
            assert_about(peak, 0.9, REST + GRAVITY / 2. * (0.5 / rate + DT).powi(2));
            assert_near(ride.seat(player), seat.into(), ride.jerk(4.));

            let seat = ride.seat(player);
            ride.game.get_mut::<Transform>(parent).translation.z += 50.;
            ride.run(0.25);
            assert_near(ride.seat(player), seat.into(), REST);

            ride.game.get_mut::<Transform>(player).translation.z += 1.;
            ride.run(0.25);
            assert_near(ride.seat(player), (seat + Vec3::Z).into(), REST);
        }
    }
}

#[test]
fn a_free_child_of_an_animated_deck_goes_along() {
    let mut ride = Ride::new(60.);
    let mut controller = CharacterController::default();
    controller.mode = ControllerMode::Free;
    let place = (standing_at(Vec3::Y * 3.), ChildOf(ride.deck));
    let camera = ride.game.spawn((controller, place));
    ride.run(0.25);
    let seat = ride.seat(camera);
    ride.animate(ride.deck, FixedUpdate, Vec3::X * 4.);
    ride.run(1.);
    assert_near(ride.seat(camera), seat.into(), REST);
}

#[test]
fn a_child_that_flies_off_an_animated_deck_goes_along() {
    let mut ride = Ride::new(60.);
    let player = ride.board_as_child();
    ride.game.get_mut::<CharacterController>(player).mode = ControllerMode::Fly;
    ride.game.walk(player, Vec3::Y * 4., 15);
    ride.game.walk(player, Vec3::ZERO, 2);
    let seat = ride.seat(player);
    ride.animate(ride.deck, FixedUpdate, Vec3::X * 4.);
    ride.run(1.);
    assert_near(ride.seat(player), seat.into(), REST);
}

#[test]
fn a_child_that_is_rolled_back_with_its_transform_goes_back_once() {
    let mut ride = Ride::new(RATE as f32);
    let (player, game) = (ride.board_as_child(), &mut ride.game);
    let saved: (ControllerState, Transform) = (*game.get(player), *game.get(player));
    game.walk(player, Vec3::Z * 4., RATE / 4);
    game.entity(player).insert(saved);
    game.run(RATE / 4);
    assert_near(game.feet(player), [0., 0., 1.], REST);
}

#[test]
fn an_interpolated_child_of_an_animated_turntable_follows_its_arc() {
    for (rate, schedule) in rates_and_schedules() {
        let mut ride = Ride::new(rate);
        let (deck, place) = (ride.deck, standing_at(vec3(4., 0.25, 0.)));
        let rider = (CharacterController::default(), TransformInterpolation);
        let player = ride.game.spawn((rider, place, ChildOf(deck)));
        ride.run(0.25);
        let turn = move |time: Res<Time>, mut all: Query<&mut Transform>| {
            all.get_mut(deck).unwrap().rotate_y(time.delta_secs());
        };
        ride.game.0.add_systems(schedule, turn);
        ride.run(1.);
        let arm = ride.game.get::<Rotation>(deck).0 * place.translation;
        assert_near(ride.seat(player), arm.into(), REST);
    }
}

#[test]
fn a_collider_that_is_the_child_of_an_animated_body_carries_once() {
    for (rate, schedule) in rates_and_schedules() {
        let mut ride = Ride::new(rate);
        let body = (ride.game).spawn((RigidBody::Kinematic, Transform::default()));
        let mut deck = ride.game.entity(ride.deck);
        deck.remove::<RigidBody>().insert(ChildOf(body));
        let player = ride.board();
        ride.deck = body;
        ride.animate(body, schedule, Vec3::X * 4.);
        ride.run(1.);
        assert_near(ride.seat(player), [0., HALF_HEIGHT, 0.], REST);
    }
}

#[test]
fn a_jump_on_an_animated_lift_lands_as_fast_as_it_left() {
    const JUMP: f32 = 7.;
    for rate in FRAME_RATES {
        for speed in [3., -3.] {
            let mut ride = Ride::new(rate);
            let player = ride.board();
            ride.animate(ride.deck, Update, Vec3::Y * speed);
            for _ in 0..4 {
                ride.run(0.3);
                ride.game.input(player).jump = Some(JUMP);
                let landings = ride.game.collect::<ControllerLanded>(rate as usize);
                assert_eq!(landings.len(), 1, "{rate} {speed}");
                // The lift is up to a jerk from its even way, and the fall that much longer or shorter.
                let tolerance = GRAVITY * ride.jerk(speed.abs()) / JUMP;
                assert_about(landings[0].impact_speed, JUMP, tolerance);
            }
        }
    }
}

#[test]
fn a_first_landing_on_an_animated_deck_skids_as_far_as_friction_says() {
    const SPEED: f32 = 4.;
    for (rate, schedule) in rates_and_schedules() {
        for wait in 0..40 {
            let mut ride = Ride::new(rate);
            ride.animate(ride.deck, schedule, Vec3::X * SPEED);
            ride.game.run(wait);
            let (player, motor) = (ride.game.player(Vec3::Y), ControllerMotor::default());
            ride.game.entity(player).insert(motor);
            // Steps, since a frame may have several.
            let brake = |output: Single<&ControllerOutput>, mut skid: ResMut<Skid>| {
                skid.0 += output.velocity().x * DT * f32::from(output.is_grounded());
            };
            (ride.game.0.init_resource::<Skid>()).add_systems(FixedLast, brake);
            ride.run(1.);
            // The landing's own step counts at the full speed.
            let expected = SPEED * SPEED / (2. * motor.settings.friction) + SPEED * DT;
            let skid = ride.game.0.world().resource::<Skid>().0;
            assert!(
                (skid + expected).abs() < REST,
                "{rate} {schedule:?} {wait}: {skid} is not {expected}"
            );
        }
    }
}

#[derive(Resource, Default)]
struct Skid(f32);

#[test]
fn a_spawn_on_an_animated_deck_does_not_skid() {
    for (rate, schedule) in rates_and_schedules() {
        for wait in 10..15 {
            let mut ride = Ride::new(rate);
            ride.animate(ride.deck, schedule, Vec3::X * 4.);
            ride.game.run(wait);
            let player = ride.game.player(Vec3::ZERO);
            ride.game.entity(player).insert(ControllerMotor::default());
            for _ in 0..4 {
                ride.game.run(1);
                assert_about(ride.game.output(player).velocity().x, 0., SPEED_ROUNDING);
            }
        }
    }
}

#[test]
fn a_rider_keeps_the_velocity_of_an_animated_deck_that_is_despawned() {
    for (rate, schedule) in rates_and_schedules() {
        for wait in 0..5 {
            let mut ride = Ride::new(rate);
            let player = ride.board();
            ride.animate(ride.deck, schedule, Vec3::X * 4.);
            ride.game.run(20 + wait);
            ride.game.entity(ride.deck).despawn();
            ride.run(0.25);
            assert_about(drift(&ride.game, player), 4., SPEED_ROUNDING);
        }
    }
}

#[test]
fn a_jump_straight_after_a_pause_keeps_the_decks_velocity() {
    for (rate, schedule) in rates_and_schedules() {
        let mut ride = Ride::new(rate);
        let player = ride.board();
        ride.animate(ride.deck, schedule, Vec3::X * 4.);
        ride.run(0.25);
        (ride.game.0.world_mut().resource_mut::<Time<Virtual>>()).pause();
        ride.run(0.25);
        (ride.game.0.world_mut().resource_mut::<Time<Virtual>>()).unpause();
        ride.game.input(player).jump = Some(6.);
        ride.run(0.25);
        assert_about(drift(&ride.game, player), 4., SPEED_ROUNDING);
    }
}

impl Ride {
    /// Rides at `velocity` through the longest frame that Bevy allows.
    fn hitch(&mut self, velocity: Vec3) {
        self.animate(self.deck, Update, velocity);
        self.run(0.25);
        self.game.set_steps_a_frame(0.25 / DT);
        self.game.run(1);
        self.game.set_steps_a_frame(RATE as f32 / self.rate);
    }
}

#[test]
fn a_long_frame_loses_no_rider() {
    for rate in FRAME_RATES {
        for velocity in [Vec3::Y * 8., Vec3::Y * -8., Vec3::X * 8., Vec3::Y * 20.] {
            let mut ride = Ride::new(rate);
            let player = ride.board();
            ride.hitch(velocity);
            let departures = ride.game.collect::<ControllerLeftGround>(20);
            assert_near(ride.seat(player), [0., 0.25 + HALF_HEIGHT, 0.], REST);
            assert!(departures.is_empty(), "{rate} {velocity}");
        }
    }
}

#[test]
fn a_long_frame_takes_no_rider_through_a_wall() {
    let mut ride = Ride::new(60.);
    let (player, wall) = (ride.board(), block([3., 0.1, -9.], [3.1, 3., 9.]));
    ride.game.spawn((RigidBody::Static, wall));
    ride.hitch(Vec3::X * 8.);
    ride.run(0.5);
    assert_near(ride.game.feet(player), [3. - 0.4, 0., 0.], REST);
}

const LOOP_SPEED: f32 = 2.;
/// More steps than a hop takes. With as many riders, one jumps and one lands in every step.
const HOP_STEPS: usize = 24;

type Hopper<'a> = (
    &'a mut ControllerInput,
    &'a ControllerOutput,
    Has<ControllerOrder>,
);

/// Makes the riders jump in turn, and checks that all keep the deck's velocity.
fn hop(mut riders: Query<Hopper>, mut step: Local<usize>) {
    *step += 1;
    for (index, (mut input, output, is_networked)) in riders.iter_mut().enumerate() {
        input.jump = (*step % HOP_STEPS == index).then_some(3.);
        if !output.is_grounded() {
            assert_about(output.inherited_velocity().x, LOOP_SPEED, SPEED_ROUNDING);
        }
        // A landing at the wrap needs what no rollback restores.
        if !(is_networked && output.is_grounded()) {
            assert_about(output.velocity().x, 0., SPEED_ROUNDING);
        }
    }
}

impl Ride {
    /// Sends the deck round a loop of `length`, by its `Transform` or by a velocity.
    fn loop_round(&mut self, length: f32, schedule: impl ScheduleLabel, is_driven: bool) {
        let [driven, animated] = [is_driven, !is_driven].map(|it| LOOP_SPEED * f32::from(it));
        let deck = self.deck;
        self.game.get_mut::<LinearVelocity>(deck).x = driven;
        let advance = move |time: Res<Time>, mut all: Query<&mut Transform>| {
            let mut transform = all.get_mut(deck).unwrap();
            let x = (transform.translation.x + animated * time.delta_secs()) % length;
            transform.set_if_neq(Transform::from_translation(transform.translation.with_x(x)));
        };
        self.game.0.add_systems(schedule, advance);
    }
}

#[test]
fn the_wrap_of_a_loop_spoils_no_jump_fall_or_landing() {
    // A wrap of over 1.6 m is too long for a step's carry, so a narrow deck drops its riders.
    let decks = [(0.25, 40.), (1.5, 40.), (3., 40.), (1.62, 1.), (3., 1.)];
    let alone = decks
        .into_iter()
        .flat_map(|it| [(it, false, false), (it, true, false)]);
    let networked = decks[..2].iter().map(|&it| (it, false, true));
    for case @ ((length, width), is_driven, is_networked) in alone.chain(networked) {
        for (rate, schedule) in rates_and_schedules() {
            println!("{case:?} {rate} {schedule:?}");
            let mut ride = Ride::new(rate);
            (ride.game.entity(ride.deck)).insert(Collider::cuboid(width, 0.5, 60.));
            let riders: [_; HOP_STEPS] =
                std::array::from_fn(|z| ride.game.player(Vec3::Z * z as f32));
            for &rider in riders.iter().filter(|_| is_networked) {
                ride.game.entity(rider).insert(ControllerOrder(0));
            }
            ride.run(0.25);
            ride.loop_round(length, schedule, is_driven);
            ride.run(0.25);
            ride.game.0.add_systems(FixedLast, hop);
            ride.run(2.);
            let has_dropped = riders.iter().any(|&it| ride.game.feet(it).y < -1.);
            assert_eq!(has_dropped, width < length);
        }
    }
}
