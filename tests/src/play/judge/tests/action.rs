use super::*;

const DT: f32 = 1.0 / 60.0;

/// A slide from `velocity` along x, which it reports to have `kept`.
fn sliding(velocity: f32, kept: f32) -> impl FnOnce(&mut Step) {
    move |step| {
        (step.slide, step.velocity) = (Some(Vec3::X * velocity), Vec3::X * kept);
        step.asked = Vec3::X * velocity * DT;
    }
}

#[test]
fn a_slide_on_a_floor_keeps_its_pace_and_its_speed() {
    let scene = world([]);
    let slide =
        |x, kept| Puppet::standing(&scene, [0.0, 0.0]).step(0.0, [x, 0.0], sliding(12.0, kept));
    assert_eq!(slide(0.2, 12.0), []);
    assert_eq!(slide(0.19, 12.0), [Clause::Share]);
    assert_eq!(slide(0.2, 11.5), [Clause::Share]);
    assert_eq!(slide(0.21, 12.0), [Clause::Speed, Clause::Share]);
}

#[test]
fn a_slide_may_stop_at_a_wall() {
    let scene = world([block(0.5, 2.0)]);
    let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
    assert_eq!(puppet.step(0.0, [0.1, 0.0], sliding(12.0, 0.0)), []);
}

#[test]
fn energy_that_creeps_up_is_found_unless_a_launch_gives_it() {
    let scene = world([]);
    let gains = |is_launched| {
        let (mut puppet, mut x) = (Puppet::standing(&scene, [0.0, 0.0]), 0.0);
        (0..30_u8).any(|tick| {
            let speed = 12.0 + 0.02 * f32::from(tick);
            x += speed * DT;
            let edit = |step: &mut Step| {
                sliding(speed, speed + 0.02)(step);
                step.is_launched = is_launched;
            };
            puppet.step(0.0, [x, 0.0], edit).contains(&Clause::Speed)
        })
    };
    assert_eq!([gains(false), gains(true)], [true, false]);
}

#[test]
fn a_slide_climbs_no_step_that_it_lacks_the_speed_for() {
    let scene = world([block(0.0, 0.2)]);
    let climb = |speed: f32| {
        let mut puppet = Puppet::standing(&scene, on_edge([0.0, 0.2], -0.3));
        puppet.step(
            0.0,
            on_edge([0.0, 0.2], -0.3 + speed * DT * 0.9),
            sliding(speed, 0.0),
        )
    };
    assert_eq!(climb(3.0), []);
    assert_eq!(climb(0.3), []);
    let mut puppet = Puppet::standing(&scene, on_edge([0.0, 0.2], -0.3));
    let failed = puppet.step(0.0, on_edge([0.0, 0.2], -0.28), sliding(0.3, 0.0));
    assert!(failed.contains(&Clause::Speed));
}

#[test]
fn a_conveyor_counts_as_a_part_of_the_wish() {
    let mut scene = world([]);
    scene.colliders[0].surface_velocity = Vec3::X * 6.0;
    let walk = |wish, x| Puppet::standing(&scene, [0.0, 0.0]).walk(wish, [x, 0.0]);
    // The puppet's first tick is not judged.
    assert_eq!(
        [walk(0.0, 0.1), walk(-0.1, 0.0), walk(0.1, 0.2)],
        [[], [], []]
    );
    assert_eq!(walk(0.0, 0.09), [Clause::Share]);
    assert_eq!(walk(0.0, 0.11), [Clause::Speed]);
}

#[test]
fn nothing_unwalkable_is_ground() {
    let mut scene = world([]);
    scene.colliders[0].walkable = false;
    assert_eq!(
        Puppet::standing(&scene, [0.0, 0.0]).walk(0.0, [0.0, 0.0]),
        [Clause::Step]
    );
    let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
    assert!((0..60).all(|_| puppet.fly(0.0, [0.0, 0.0]).is_empty()));
}

#[test]
fn a_stall_is_right_only_uphill_on_a_gentle_unwalkable_face() {
    let stalls = |walkable, wish| {
        let mut scene = slope(0.3);
        scene.colliders[0].walkable = walkable;
        let place = on_slope(0.3, 0.0);
        (Puppet::standing(&scene, place).walk(wish, place)).contains(&Clause::Share)
    };
    assert!(!stalls(false, 0.0025));
    assert!(stalls(false, -0.0025));
    assert!(stalls(true, -0.0025));
}

#[test]
fn a_launch_is_owed_as_a_jump_is() {
    let scene = world([]);
    let launch = |y: f32| {
        Puppet::standing(&scene, [0.0, 0.0]).step(0.0, [0.0, y], |step| {
            (step.start_velocity, step.rise_speed) = (Vec3::Y * 6.0, 6.0);
            if y > 0.0 {
                airborne(step);
            }
        })
    };
    assert_eq!([launch(0.097), launch(0.0)], [vec![], vec![Clause::Jump]]);
}

#[test]
fn a_resize_may_not_grow_into_a_ceiling() {
    let scene = world([Collider::cuboid([4.0, 1.0, 4.0]).at([0.0, 2.4, 0.0])]);
    let grow = |height| {
        Puppet::standing(&scene, [0.0, 0.0]).step(0.0, [0.0, 0.0], |step| {
            step.resized_from = Some(step.from.pill);
            step.from.pill = Pill::standing(DVec3::ZERO, DVec3::Y, 0.4, height);
        })
    };
    assert_eq!([grow(1.85), grow(1.95)], [vec![], vec![Clause::Inside]]);
}

#[test]
fn a_conveyor_adds_its_own_speed_to_a_slide_and_no_more() {
    let mut scene = world([]);
    scene.colliders[0].surface_velocity = Vec3::X * 6.0;
    let slide = |x| Puppet::standing(&scene, [0.0, 0.0]).step(0.0, [x, 0.0], sliding(12.0, 12.0));
    assert_eq!(slide(0.3), []);
    assert_eq!(slide(0.31), [Clause::Speed]);
}

/// A belt that carries 0.2 m in a tick, up to x = 0, and a floor beyond it.
fn belt_and_floor() -> Scene {
    let mut scene = world([]);
    let slab = |x: f32| Collider::cuboid([4.0, 1.0, 4.0]).at([x, -0.5, 0.0]);
    scene.colliders = vec![slab(-2.0), slab(2.0)];
    scene.colliders[0].surface_velocity = Vec3::X * 12.0;
    scene
}

#[test]
fn a_belt_carries_up_to_its_seam_and_no_other_blend_will_do() {
    let scene = belt_and_floor();
    let walk = |x| Puppet::standing(&scene, [-0.15, 0.0]).walk(0.1, [x, 0.0]);
    // Half the tick at 0.3 m a tick brings it to the seam, and the other half is at 0.1.
    assert_eq!(walk(0.05), []);
    assert_eq!(walk(0.02), [Clause::Share]);
    assert_eq!([walk(0.08), walk(0.15)], [[Clause::Speed]; 2]);
}

#[test]
fn a_walk_against_a_faster_belt_ends_on_the_seam() {
    let scene = belt_and_floor();
    let walk = |x| Puppet::standing(&scene, [-0.06, 0.0]).walk(-0.05, [x, 0.0]);
    assert_eq!(walk(0.0), []);
    assert_eq!(walk(-0.03), [Clause::Share]);
    assert_eq!(walk(0.03), [Clause::Speed]);
}
