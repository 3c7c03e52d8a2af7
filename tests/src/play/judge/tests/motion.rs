use super::*;

#[test]
fn a_walk_away_from_the_wish_is_backward() {
    let scene = world([block(0.4, 2.0)]);
    let walk = |x| Puppet::standing(&scene, [0.0, 0.0]).walk(STRIDE, [x, 0.0]);
    assert_eq!(walk(0.0), []);
    assert_eq!(walk(-0.001), [Clause::Backward]);
}

#[test]
fn a_walk_may_be_two_percent_long_and_one_percent_short() {
    let scene = world([]);
    let walk = |x| Puppet::standing(&scene, [0.0, 0.0]).walk(0.1, [x, 0.0]);
    assert_eq!([walk(0.099), walk(0.102)], [[], []]);
    assert_eq!(walk(0.103), [Clause::Speed]);
    assert_eq!(walk(0.098), [Clause::Share]);
}

#[test]
fn the_share_is_owed_up_a_walkable_slope() {
    let walk = |degrees, is_constant, share: f32| {
        let mut scene = slope(degrees);
        scene.constant_ground_speed = is_constant;
        Puppet::standing(&scene, on_slope(degrees, 0.0)).walk(0.1, on_slope(degrees, 0.1 * share))
    };
    assert_eq!(walk(30.0, false, 1.0), []);
    assert_eq!(walk(30.0, false, 0.95), [Clause::Share]);
    assert_eq!(walk(30.0, true, 0.866), []);
    assert_eq!(walk(30.0, true, 0.84), [Clause::Share]);
    assert_eq!(walk(50.0, false, 0.0), []);
}

#[test]
fn a_stall_lasts_from_its_fourth_tick() {
    let scene = slope(30.0);
    let mut puppet = Puppet::standing(&scene, on_slope(30.0, 0.0));
    let failed = [(); 4].map(|()| puppet.walk(STRIDE, on_slope(30.0, 0.0))[0]);
    assert_eq!(failed.map(Clause::is_lasting), [false, false, false, true]);
    assert_eq!([failed[0], failed[3]], [Clause::Share, Clause::Stalled]);
}

#[test]
fn max_drop_excuses_a_stop_only_at_a_drop() {
    let mut scene = world([block(0.0, 2.0)]);
    scene.max_drop = Some(0.5);
    let stop = |place| Puppet::standing(&scene, place).walk(STRIDE, place);
    assert_eq!(stop(on_edge([4.0, 2.0], 4.1)), []);
    assert_eq!(stop([3.0, 2.0]), [Clause::Share]);
}

#[test]
fn to_and_fro_is_a_shake_unless_the_input_does_it() {
    let scene = world([block(0.4, 2.0)]);
    let shakes = |wishes: [f32; 2]| {
        let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
        (0..4).any(|tick| {
            let failed = puppet.walk(wishes[tick % 2], [[-0.01, 0.0][tick % 2], 0.0]);
            failed.contains(&Clause::Shake)
        })
    };
    assert!(shakes([0.01, 0.01]));
    assert!(!shakes([-0.01, 0.01]));
}

#[test]
fn an_idle_character_is_still() {
    let scene = world([]);
    let idle = |x| Puppet::standing(&scene, [0.0, 0.0]).walk(0.0, [x, 0.0]);
    assert_eq!(idle(0.00009), []);
    assert_eq!(idle(0.0002), [Clause::Shake]);
}

#[test]
fn toggling_the_ground_in_one_place_is_a_shake() {
    let mut scene = world([]);
    scene.snap = 0.0;
    let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
    let mut toggle = || [puppet.fly(0.0, [0.0, 0.0]), puppet.walk(0.0, [0.0, 0.0])].concat();
    assert_eq!(toggle(), []);
    assert_eq!(toggle(), [Clause::Shake]);
}

#[test]
fn half_a_second_still_in_the_air_is_a_hang_under_gravity() {
    let scene = world([]);
    let first_hang = |gravity| {
        let mut puppet = Puppet::standing(&scene, [0.0, 1.0]);
        assert_eq!(puppet.fly(0.0, [0.0, 1.0]), []);
        (1..60).find(|_| {
            let edit = |step: &mut Step| {
                airborne(step);
                step.gravity = gravity;
            };
            puppet.step(0.0, [0.0, 1.0], edit) == [Clause::Hang]
        })
    };
    assert_eq!(first_hang(Some(20.0)), Some(30));
    assert_eq!(first_hang(None), None);
}

#[test]
fn a_detour_round_a_wall_is_found() {
    let scene = world([Collider::cuboid([0.1, 8.0, 8.0]).at([0.5, 2.0, 0.0])]);
    let detour = |step: &mut Step| step.corners = vec![vec3(0.0, 0.0, 5.0), vec3(1.0, 0.0, 5.0)];
    let dash = |wish| Puppet::standing(&scene, [0.0, 0.0]).step(wish, [1.0, 0.0], detour);
    assert_eq!(dash(1.0), [Clause::Through, Clause::Path]);
    assert_eq!(dash(11.0), []);
}

#[test]
fn an_end_outside_a_sealed_room_is_through_whatever_the_path() {
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y]
        .map(|side| Collider::cuboid(Vec3::splat(4.2) - side.abs() * 4.1).at(Vec3::Y + side * 2.0));
    // A first corner that is not a number hides the wall from the test along the path.
    let leave = |scene: &Scene| {
        let mut puppet = Puppet::standing(scene, [0.0, 0.0]);
        puppet.step(20.0, [3.0, 0.0], |step| step.corners = vec![Vec3::NAN])
    };
    assert!(leave(&world(walls.clone())).contains(&Clause::Through));
    assert!(!leave(&world(walls[..3].to_vec())).contains(&Clause::Through));
}
