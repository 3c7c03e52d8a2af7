//! A stored or rounded state goes on as the true one does.

use super::*;

#[test]
fn a_stored_state_replays_to_the_bit() {
    each_rate(&Scene::of([floor(), wall(3.0)]), |player| {
        player.motor.air_jumps = 1;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let stick = Vec3::new(random.f32() - 0.3, 0.0, random.f32() - 0.5) * 2.0;
            let controls = Controls::new(stick)
                .with_jump(random.bool())
                .with_slide(random.u8(..5) == 0);
            if random.u8(..8) == 0 {
                player.state.knock_back(-stick * 5.0 + Vec3::Y, 0.1);
            }
            let mut buffer = [0; 512];
            let all = (player.motor, player.state, player.rig.state, controls);
            let bytes = postcard::to_slice(&all, &mut buffer).unwrap();
            player.hold(controls, 0.1);
            let stored;
            let first = (player.state, player.rig.state);
            (player.motor, player.state, player.rig.state, stored) =
                postcard::from_bytes(bytes).unwrap();
            player.hold(stored, 0.1);
            assert_eq!((player.state, player.rig.state), first);
        }
        assert!(player.jumps > 4);
    });
}

#[test]
fn the_state_of_one_at_rest_stays_the_same() {
    on_a_floor(|player| {
        let rest = player.rig.state;
        player.walk(Vec3::ZERO, 0.1);
        assert_eq!(player.rig.state, rest);
        player.tick(IDLE);
        let rest = (player.rig.state, player.state);
        player.hold(IDLE, 0.1);
        assert_eq!((player.rig.state, player.state), rest);
    });
}

#[test]
fn a_rounded_velocity_changes_the_path_by_as_little() {
    // A turn in the air takes some of the error for speed, and turns that too.
    assert_rounding_grows_by(1.5, &Scene::of([floor()]));
    // The error also blurs how much of the last tick a wall has blocked, and in which direction.
    assert_rounding_grows_by(3.0, &Scene::of([floor(), wall(1.2)]));
}

/// On any tick, an error of 1 cm/s changes the next 0.1 s by at most `factor` times its own way.
fn assert_rounding_grows_by(factor: f32, scene: &Scene) {
    let diagonal = Controls::new(Vec3::new(1.0, 0.0, 1.0));
    let back = Controls::new(Vec3::NEG_X);
    // It starts, turns, reverses, stops and jumps.
    let script = [
        RUN,
        diagonal,
        back,
        IDLE,
        diagonal.with_jump(true),
        back,
        RUN,
        diagonal,
        diagonal,
        IDLE,
    ];
    each_rate(scene, |player| {
        let (ticks, seconds) = (player.rig.ticks(0.2), 0.1);
        for controls in script
            .into_iter()
            .flat_map(|it| std::iter::repeat_n(it, ticks))
        {
            let before = (player.rig.state, player.state);
            let exact = player.hold(controls, seconds);
            // In the air, the least error along up can decide on which of two ticks it lands.
            let is_fair = |it: &Vec3| it.y == 0.0 || before.0.is_grounded();
            for error in Vec3::AXES
                .into_iter()
                .filter(is_fair)
                .flat_map(|it| [it * 0.01, it * -0.01])
            {
                (player.rig.state, player.state) = before;
                player.rig.state.set_velocity(before.0.velocity() + error);
                assert_at(
                    player.hold(controls, seconds),
                    exact,
                    factor * 0.01 * seconds,
                );
            }
            (player.rig.state, player.state) = before;
            player.tick(controls);
        }
    });
}
