//! Starts, stops, turns and slides.

use super::*;

#[test]
fn it_starts_stops_and_turns_over_the_distances_of_mechanics() {
    on_a_floor(|player| {
        // v t − v² / 2a, and then v² / 2f.
        assert_at(player.hold(RUN, 1.0), [5.64, 0.0, 0.0], 0.001);
        assert_at(player.hold(IDLE, 1.0), [6.09, 0.0, 0.0], 0.001);
        player.hold(RUN, 1.0);
        // The turn takes 6√2 / 50 s, at a mean of half of each velocity.
        let lag = 3.0 * 72.0_f32.sqrt() / 50.0;
        let end = player.hold(Controls::new(Vec3::new(0.0, 5.0, 9.0)), 1.0);
        assert_at(end, [11.73 + lag, 0.0, 6.0 - lag], 0.001);
    });
}

#[test]
fn half_a_stick_is_half_the_speed_and_ice_takes_longer() {
    on_a_floor(|player| {
        let start = player.hold(Controls::new(Vec3::X * 0.5), 1.0);
        assert_at(player.rig.state.velocity(), [3.0, 0.0, 0.0], 1e-4);
        let end = player.hold(IDLE.with_grip(0.1), 2.0);
        assert_near(end.x - start.x, 9.0 / 8.0, 0.001);
    });
}

#[test]
fn a_wall_takes_its_speed_and_gives_none_back() {
    each_rate(&Scene::of([floor(), wall(1.0)]), |player| {
        assert_at(player.hold(RUN, 1.0), [0.6, 0.0, 0.0], 0.001);
        assert_at(player.hold(IDLE, 0.5), [0.6, 0.0, 0.0], 0.001);
        player.hold(RUN, 0.5);
        let end = player.hold(Controls::new(Vec3::NEG_X), 1.0);
        assert_near(end.x, 0.6 - 5.64, 0.001);
    });
}

#[test]
fn it_slides_down_a_slope_jumps_off_it_and_walks_again() {
    let mut scene = Scene::of([slope(30.0)]);
    scene.start = Vec3::Y;
    each_rate(&scene, |player| {
        let (start, slide) = (player.rig.position(), IDLE.with_slide(true));
        assert_near(player.hold(slide, 1.0).distance(start), 12.5 / 2.0, 0.01);
        assert!(player.tick(slide.with_jump(true)).left_ground());
        player.flight(slide);
        let end = player.hold(IDLE, 2.0);
        assert_eq!(player.hold(IDLE, 0.1), end);
    });
}

#[test]
fn with_no_snap_it_leaves_a_crest_wherever_the_ticks_fall() {
    // Two slopes of 1 in 4 meet at a height of 1.
    let angle = 0.25_f32.atan();
    let side = |sign: f32| {
        let along = Vec3::new(sign * angle.cos(), -angle.sin(), 0.0);
        let down = Vec3::new(-sign * angle.sin(), -angle.cos(), 0.0);
        let center = Vec3::Y + along * 4.0 + down * 0.1;
        (Collider::cuboid([8.0, 0.2, 4.0]).at(center.to_array())).turned([
            0.0,
            0.0,
            -sign * angle.to_degrees(),
        ])
    };
    for phase in 0..12 {
        let mut scene = Scene::default();
        scene.colliders = vec![floor(), side(-1.0), side(1.0)];
        (scene.start.x, scene.tick_rate) = (-5.0 - 0.04 * phase as f32, 30.0);
        let mut rig = Rig::new(&scene, ENGINES[0]).settled();
        let heights = (0..25).map(|_| {
            rig.step(rig.walking(Vec3::X * 14.0, None).without_snap());
            rig.position().y
        });
        // It rises at 3.5 m/s, and may take off a tick late, in which it would have risen by 0.12.
        assert_near(
            heights.fold(0.0, f32::max),
            1.0 + 3.5 * 3.5 / (2.0 * GRAVITY),
            0.12,
        );
    }
}

#[test]
fn the_stick_steers_a_slide_at_its_speed() {
    on_a_floor(|player| {
        player.rig.state.set_velocity(Vec3::X * 20.0);
        player.hold(Controls::new(Vec3::Z).with_slide(true), 1.0);
        let velocity = player.rig.state.velocity();
        assert_near(velocity.length(), 20.0, 0.01);
        // The turn is at 8 m/s² × cos(θ / 2), where θ is still to go: 17.4° in a second.
        assert_near(velocity.z, 5.97, 0.05);
    });
}
