use super::*;

#[test]
fn it_keeps_a_floor_within_snap_and_may_leave_a_cliff() {
    let run_off = |height| {
        let scene = world([block(-4.0, height)]);
        Puppet::standing(&scene, [0.0, height]).fly(0.5, [0.5, height])
    };
    assert_eq!(run_off(0.29), [Clause::LeftGround]);
    assert_eq!(run_off(0.31), []);
}

#[test]
fn it_keeps_the_steep_edge_of_a_stair_and_may_roll_off_a_cliffs() {
    let roll_off = |height| {
        let scene = world([block(-4.0, height)]);
        let [start, end] = [0.27, 0.32].map(|x| on_edge([0.0, height], x));
        Puppet::standing(&scene, start).fly(STRIDE, end)
    };
    assert_eq!(roll_off(0.25), [Clause::LeftGround]);
    assert_eq!(roll_off(1.0), []);
}

#[test]
fn a_crack_between_open_treads_is_no_cliff() {
    let tread = |x, top: f32| Collider::cuboid([0.3, 0.04, 4.0]).at([x, top - 0.02, 0.0]);
    let roll_off = |treads: &[Collider]| {
        let scene = world(treads.to_vec());
        let [start, end] = [0.27, 0.31].map(|x| on_edge([0.0, 2.0], x));
        Puppet::standing(&scene, start).fly(STRIDE, end)
    };
    let stairs = [tread(-0.15, 2.0), tread(0.15, 1.8), tread(0.47, 1.6)];
    assert_eq!(roll_off(&stairs), [Clause::LeftGround]);
    assert_eq!(roll_off(&stairs[..1]), []);
}

#[test]
fn a_one_way_platform_is_passed_only_from_below() {
    let mut shelf = Collider::cuboid([4.0, 0.1, 4.0]).at([0.0, 3.0, 0.0]);
    shelf.one_way = true;
    let scene = world([shelf]);
    let pass = |from: f32, to: f32| {
        Puppet::standing(&scene, [0.0, from]).step(0.0, [0.0, to], |step| {
            airborne(step);
            (step.asked.y, step.gravity) = (to - from, None);
        })
    };
    assert_eq!(pass(3.5, 2.5), [Clause::Through]);
    assert_eq!(pass(3.5, 3.045), [Clause::Through]);
    assert_eq!([pass(2.5, 3.5), pass(3.0, 2.0)], [[], []]);
}

#[test]
fn noise_in_root_motion_is_no_reason_to_leave_the_ground() {
    let scene = world([]);
    let rise_by = |rise| {
        Puppet::standing(&scene, [0.0, 0.0]).step(STRIDE, [STRIDE, rise], |step| {
            airborne(step);
            (step.asked.y, step.gravity) = (rise, None);
        })
    };
    assert_eq!(rise_by(0.00001), [Clause::LeftGround]);
    assert_eq!(rise_by(0.001), []);
}

#[test]
fn two_ticks_on_a_floor_are_grounded_also_without_snap() {
    let mut scene = world([]);
    scene.snap = 0.0;
    let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
    assert_eq!(puppet.fly(STRIDE, [STRIDE, 0.0]), []);
    assert_eq!(
        puppet.fly(STRIDE, [2.0 * STRIDE, 0.0]),
        [Clause::LeftGround]
    );
}

#[test]
fn a_jump_fires_unless_a_ceiling_stops_it() {
    let jump = |scene: &Scene, end| {
        Puppet::standing(scene, [0.0, 0.0]).step(0.0, end, |step| step.jump = Some(6.0))
    };
    let ceiling = Collider::cuboid([4.0, 1.0, 4.0]).at([0.0, 2.31, 0.0]);
    assert_eq!(jump(&world([]), [0.0, 0.0]), [Clause::Jump]);
    assert_eq!(jump(&world([]), [0.0, 0.097]), []);
    assert_eq!(jump(&world([ceiling]), [0.0, 0.0]), []);
}

#[test]
fn a_step_over_the_limit_is_found_unless_a_tread_leads_to_it() {
    let climb = |blocks: &[Collider], height| {
        let scene = world(blocks.to_vec());
        Puppet::standing(&scene, [0.0, 0.0]).step(1.0, [1.0, height], stepped(height))
    };
    assert_eq!(climb(&[block(0.5, 0.3)], 0.3), []);
    assert_eq!(climb(&[block(0.5, 0.31)], 0.31), [Clause::Step]);
    assert_eq!(climb(&[block(0.7, 0.25), block(0.79, 0.5)], 0.5), []);
    assert_eq!(
        climb(&[block(0.77, 0.25), block(0.79, 0.5)], 0.5),
        [Clause::Step]
    );
}

#[test]
fn a_shallow_ledge_is_no_place_to_step_up_from() {
    let scene = world([block(0.4, 0.28), block(0.42, 0.56), block(0.44, 3.0)]);
    let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
    assert_eq!(puppet.walk(STRIDE, on_edge([0.4, 0.28], 0.02)), []);
    assert_eq!(
        puppet.walk(STRIDE, on_edge([0.42, 0.56], 0.04)),
        [Clause::Step]
    );
}

#[test]
fn no_step_is_owed_from_a_shallow_ledge() {
    let stop_on_the_ledge = |depth: f32| {
        let scene = world([block(0.4, 0.28), block(0.4 + depth, 0.52)]);
        let touching = on_edge([0.4, 0.28], depth);
        Puppet::standing(&scene, touching).walk(STRIDE, touching)
    };
    assert_eq!(stop_on_the_ledge(0.04), []);
    assert_eq!(stop_on_the_ledge(0.12), [Clause::Step]);
}

#[test]
fn a_tread_within_the_limit_does_not_block_given_headroom() {
    let stop_at = |things: &[Collider], height: f32| {
        let touching = [-(0.16 - (0.4 - height).powi(2)).sqrt(), 0.0];
        let scene = world([block(0.0, height)].into_iter().chain(things.to_vec()));
        Puppet::standing(&scene, touching).walk(STRIDE, touching)
    };
    let ceiling = Collider::cuboid([4.0, 1.0, 4.0]).at([0.0, 2.35, 0.0]);
    assert_eq!(stop_at(&[], 0.29), [Clause::Step]);
    assert_eq!(stop_at(&[], 0.31), []);
    assert_eq!(stop_at(&[ceiling], 0.29), []);
    assert_eq!(stop_at(&[block(0.07, 3.0)], 0.29), []);
}

#[test]
fn step_heights_add_up_to_the_rise() {
    let scene = world([block(0.4, 0.2)]);
    let climb = |share: f32| {
        let (mut puppet, edge) = (
            Puppet::standing(&scene, [0.0, 0.0]),
            on_edge([0.4, 0.2], 0.25),
        );
        assert_eq!(puppet.step(0.25, edge, stepped(edge[1] * share)), []);
        puppet.step(0.25, [0.5, 0.2], stepped(0.2 - edge[1]))
    };
    assert_eq!(climb(1.0), []);
    assert_eq!(climb(0.9), [Clause::Step]);
}

#[test]
fn a_plain_slope_has_no_step_height() {
    let scene = slope(30.0);
    let walk = |height| {
        let mut puppet = Puppet::standing(&scene, on_slope(30.0, 0.0));
        puppet.step(STRIDE, on_slope(30.0, STRIDE), stepped(height))
    };
    assert_eq!(walk(0.0), []);
    assert_eq!(walk(0.028), [Clause::Step]);
}
