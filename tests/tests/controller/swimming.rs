use crate::rig::*;

#[test]
fn a_swimmer_floats_with_its_head_out_dives_and_leaps() {
    let mut rig = Rig::floor();
    let (id, floating) = (rig.person([0.0; 3]), 4.0 - 0.75 * 1.8);
    let swim = |stick| Controls::new(stick).with_mode(Mode::Swim { surface: Some(4.0) });
    assert_near(
        rig.drive(id, swim(Vec3::ZERO), 480),
        [0.0, floating, 0.0],
        0.01,
    );
    assert_near(rig.drive(id, swim(Vec3::Y), 60), [0.0, floating, 0.0], 0.01);
    let heights = (0..40).map(|_| rig.drive(id, swim(Vec3::ZERO).with_jump(true), 1).y);
    let peak = heights.fold(0.0, f32::max) - 4.0;
    assert!((peak - 1.2).abs() < 0.05, "{peak}");
    assert!(rig.drive(id, swim(Vec3::NEG_Y), 180).y < 0.002);
}

#[test]
fn a_swimmer_leaps_onto_a_bank_above_the_water() {
    let mut rig = Rig::floor();
    rig.add(cuboid([12.0, 2.25, 0.0], [10.0, 2.25, 9.0]));
    let id = rig.person([0.0, 2.65, 0.0]);
    let swim = Controls::new(Vec3::X).with_mode(Mode::Swim { surface: Some(4.0) });
    assert_near(rig.drive(id, swim, 90), [1.6, 2.65, 0.0], 0.01);
    let end = rig.drive(id, swim.with_jump(true), 90);
    assert!(
        (end.y - 4.5).abs() < 0.001 && rig.people[id].is_grounded(),
        "{end}"
    );
}

#[test]
fn a_swimmer_gets_up_a_beach() {
    let mut rig = Rig::floor();
    rig.add(cuboid([10.0, 0.0, 0.0], [20.0, 0.5, 9.0]).with_rotation(Quat::from_rotation_z(0.3)));
    let id = rig.person([0.0, 0.5, 0.0]);
    let end = rig.drive(
        id,
        Controls::new(Vec3::X).with_mode(Mode::Swim { surface: Some(2.0) }),
        480,
    );
    assert!(end.y > 2.0 && rig.people[id].is_grounded(), "{end}");
}

#[test]
fn a_wader_keeps_its_ground_down_a_beach() {
    for degrees in [5.0_f32, 15.0, 30.0] {
        let (mut rig, turn) = (Rig::empty(), Quat::from_rotation_z(-degrees.to_radians()));
        rig.add(cuboid((turn * Vec3::NEG_Y).into(), [50.0, 1.0, 9.0]).with_rotation(turn));
        let id = rig.person([0.0, 0.1, 0.0]);
        rig.run(20);
        let wade = Controls::new(Vec3::X).with_mode(Mode::Swim { surface: Some(0.0) });
        while rig.drive(id, wade, 1).y > -1.3 {
            assert!(rig.people[id].is_grounded(), "{degrees}°");
        }
        assert!((rig.drive(id, wade, 120).y + 0.75 * 1.8).abs() < 0.01);
    }
}

#[test]
fn a_jump_peaks_as_high_above_shallow_water_as_above_deep() {
    for water in [0.0, 0.5, 0.9, 1.0, 1.3] {
        let mut rig = Rig::floor();
        let (id, mode) = (
            rig.person([0.0; 3]),
            Mode::Swim {
                surface: Some(water),
            },
        );
        let wade = Controls::default().with_mode(mode);
        rig.drive(id, wade, 5);
        let heights = (0..40).map(|_| rig.drive(id, wade.with_jump(true), 1).y);
        let peak = heights.fold(0.0, f32::max) - water;
        assert!((peak - 1.2).abs() < 0.02, "{peak} over {water}");
    }
}

#[test]
fn water_stops_a_high_dive_within_a_diving_pool() {
    let mut rig = Rig::empty();
    let id = rig.person([0.0, 10.0, 0.0]);
    let swim = Controls::default().with_mode(Mode::Swim { surface: Some(0.0) });
    let lowest = (0..180)
        .map(|_| rig.drive(id, swim, 1).y)
        .fold(0.0, f32::min);
    // A pool under a tower of 10 m is 5 m deep.
    assert!((-5.0..-1.8).contains(&lowest), "{lowest}");
}
