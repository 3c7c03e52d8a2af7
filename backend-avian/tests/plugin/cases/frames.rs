//! Frames at a game's own rate over a fixed step, with and without interpolation.

use std::time::Duration;

use super::prelude::bevy::ecs as bevy_ecs;
use super::prelude::bevy::time::TimeUpdateStrategy;
use super::prelude::*;

const FRAME_RATES: [u32; 4] = [30, 60, 144, 240];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Easing {
    None,
    Interpolated,
    Extrapolated,
}

#[derive(Clone, Copy, Debug, Resource)]
struct Case {
    rate: u32,
    easing: Easing,
    by_transform: bool,
    in_update: bool,
}

fn cases(easings: &[Easing]) -> Vec<Case> {
    let ways = [(false, false), (false, true), (true, false), (true, true)];
    let mut cases = Vec::new();
    for rate in FRAME_RATES {
        for &easing in easings {
            cases.extend(ways.map(|(by_transform, in_update)| Case {
                rate,
                easing,
                by_transform,
                in_update,
            }));
        }
    }
    cases
}

type Pose<'a> = (&'a mut Transform, &'a mut Position, &'a mut Rotation);
type Player<'w, 's> = Single<'w, 's, Pose<'static>, With<CharacterController>>;

impl Case {
    /// A player on a deck whose top is at y = 0, with `system` in the case's schedule.
    fn game<M>(self, system: impl IntoSystem<(), (), M>) -> (Game, Entity, Entity) {
        let mut game = Game::empty();
        let deck = game.spawn((
            RigidBody::Kinematic,
            block([-50., -1., -50.], [50., 0., 50.]),
        ));
        let player = game.player(Vec3::ZERO);
        match self.easing {
            Easing::None => {}
            Easing::Interpolated => _ = game.entity(player).insert(TransformInterpolation),
            Easing::Extrapolated => _ = game.entity(player).insert(TransformExtrapolation),
        }
        game.run(2);
        match self.in_update {
            true => game.0.add_systems(Update, IntoSystem::into_system(system)),
            false => game
                .0
                .add_systems(FixedUpdate, IntoSystem::into_system(system)),
        };
        let frame = Duration::from_secs(1) / self.rate;
        (game.0.insert_resource(self)).insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        (game, player, deck)
    }
}

fn stepped_seconds(game: &Game) -> f32 {
    game.0.world().resource::<Time<Physics>>().elapsed_secs()
}

fn heading(rotation: Quat) -> f32 {
    rotation.to_euler(EulerRot::YXZ).0
}

#[test]
fn however_it_is_turned_it_walks_jumps_and_rides_in_full() {
    fn turn(case: Res<Case>, time: Res<Time>, mut player: Player) {
        let turn = Quat::from_rotation_y(time.delta_secs());
        match case.by_transform {
            true => player.0.rotate(turn),
            false => player.2.0 = turn * player.2.0,
        }
    }
    for case in cases(&[Easing::None, Easing::Interpolated, Easing::Extrapolated]) {
        let (mut game, player, deck) = case.game(turn);
        let (start, mut peak) = (stepped_seconds(&game), 0_f32);
        game.get_mut::<LinearVelocity>(deck).z = 2.0;
        game.get_mut::<CharacterController>(player)
            .inherit_platform_velocity = true;
        game.input(player).jump = Some(6.0);
        for _ in 0..case.rate {
            game.walk(player, Vec3::X * 4., 1);
            peak = peak.max(game.get::<Position>(player).y - HALF_HEIGHT);
        }
        let (seconds, end) = (
            stepped_seconds(&game) - start,
            game.get::<Position>(player).0,
        );
        let expected = vec3(4. * seconds, HALF_HEIGHT, 2. * seconds);
        assert!(
            end.abs_diff_eq(expected, REST),
            "{case:?}: {end} is not {expected}"
        );
        assert!((peak - 0.9).abs() < 0.005, "{case:?}: {peak}");
        // The last frame's turn may not have met a step yet.
        let turned = heading(game.get::<Rotation>(player).0);
        assert!(
            (turned - 1.0).abs() <= 1. / 30. + DT,
            "{case:?}: turned {turned}"
        );
    }
}

#[test]
fn no_teleport_is_lost() {
    #[derive(Resource, Default)]
    struct Teleports(u8);
    fn teleport(
        case: Res<Case>,
        time: Res<Time>,
        mut count: ResMut<Teleports>,
        mut player: Player,
    ) {
        player.0.rotate_y(0.01);
        if time.elapsed_secs() > 0.1 * f32::from(count.0 + 1) && count.0 < 8 {
            count.0 += 1;
            match case.by_transform {
                true => player.0.translation.z += 3.0,
                false => player.1.z += 3.0,
            }
        }
    }
    for case in cases(&[Easing::None, Easing::Interpolated]) {
        let (mut game, player, _) = case.game(teleport);
        game.0.init_resource::<Teleports>();
        let start = stepped_seconds(&game);
        game.walk(player, Vec3::X * 4., case.rate as usize);
        let expected = vec3(4. * (stepped_seconds(&game) - start), HALF_HEIGHT, 24.);
        let end = game.get::<Position>(player).0;
        assert!(
            end.abs_diff_eq(expected, REST),
            "{case:?}: {end} is not {expected}"
        );
    }
}

#[test]
fn it_is_drawn_smoothly_under_mouse_look() {
    let look = |mut player: Player| player.0.rotate_y(0.01);
    for case in cases(&[Easing::Interpolated])
        .into_iter()
        .filter(|it| it.by_transform && it.in_update)
    {
        let (mut game, player, _) = case.game(look);
        game.walk(player, Vec3::X * 4., 12);
        for _ in 0..30 {
            let before = game.position(player);
            game.run(1);
            assert_near(
                game.position(player) - before,
                [4. / case.rate as f32, 0., 0.],
                1e-4,
            );
        }
    }
}

#[test]
fn it_turns_with_a_slow_platform() {
    fn follow(player: Single<(&mut Transform, &ControllerOutput)>) {
        let (mut transform, output) = player.into_inner();
        transform.rotate(output.turn());
    }
    let all = cases(&[Easing::None, Easing::Interpolated]);
    for case in all
        .into_iter()
        .filter(|it| it.by_transform && !it.in_update)
    {
        let (mut game, player, deck) = case.game(follow);
        let rate = 2_f32.to_radians();
        game.get_mut::<AngularVelocity>(deck).y = rate;
        game.run(case.rate as usize);
        let [own, decks] = [player, deck].map(|it| heading(game.get::<Rotation>(it).0));
        assert!(decks > 0.9 * rate);
        // It reads each step's turn before the next.
        assert_about(own, decks - rate * DT, 1e-5);
    }
}

#[test]
fn turning_with_a_rolling_deck_leaves_it_upright() {
    fn follow(player: Single<(&mut Transform, &ControllerOutput)>) {
        let (mut transform, output) = player.into_inner();
        transform.rotate(output.turn());
    }
    for case in cases(&[Easing::None])
        .into_iter()
        .filter(|it| it.by_transform)
    {
        let (mut game, player, deck) = case.game(follow);
        game.get_mut::<AngularVelocity>(deck).0 = vec3(0.3, 0.5, 0.);
        let start = stepped_seconds(&game);
        game.run(case.rate as usize);
        let (rotation, seconds) = (
            game.get::<Transform>(player).rotation,
            stepped_seconds(&game) - start,
        );
        assert_near(rotation * Vec3::Y, [0., 1., 0.], 1e-5);
        assert_about(heading(rotation), 0.5 * seconds, 0.5 * DT + 1e-3);
    }
}

#[test]
fn step_heights_add_up_to_the_stairs_in_any_schedule() {
    #[derive(Resource, Default)]
    struct Climbed(f32);
    fn add(output: Single<&ControllerOutput>, mut climbed: ResMut<Climbed>) {
        climbed.0 += output.step_height();
    }
    for case in cases(&[Easing::None])
        .into_iter()
        .filter(|it| it.by_transform)
    {
        let (mut game, player, _) = case.game(add);
        game.0.init_resource::<Climbed>();
        for stair in 1..=10u8 {
            let (x, y) = (0.5 + 0.5 * f32::from(stair), 0.25 * f32::from(stair));
            game.spawn(block([x, 0., -2.], [30., y, 2.]));
        }
        game.walk(player, Vec3::X * 8., case.rate as usize);
        assert_about(game.feet(player).y, 2.5, REST);
        assert_about(game.0.world().resource::<Climbed>().0, 2.5, 0.01);
    }
}

#[test]
fn a_jump_lands_where_it_left_a_deck_that_is_animated_in_any_schedule() {
    const SPEED: f32 = 5.;
    type Deck = (With<RigidBody>, Without<CharacterController>);
    fn animate(time: Res<Time>, mut deck: Single<&mut Transform, Deck>) {
        deck.translation.x += SPEED * time.delta_secs();
    }
    for case in cases(&[Easing::None])
        .into_iter()
        .filter(|it| it.by_transform)
    {
        let (mut game, player, deck) = case.game(animate);
        game.entity(player).insert(ControllerMotor::default());
        let seat = |game: &Game| game.get::<Position>(player).x - game.get::<Position>(deck).x;
        game.run(case.rate as usize / 4);
        let before = seat(&game);
        game.get_mut::<ControllerMotor>(player).hold_jump(true);
        assert!(game.peak(player, case.rate as usize) > 1.);
        // The deck itself jerks by the way of a frame or a step, at the take-off and at the landing.
        let jerk = SPEED * DT.max(1. / case.rate as f32);
        assert!(
            (seat(&game) - before).abs() <= jerk,
            "{case:?}: {}",
            seat(&game) - before
        );
    }
}
