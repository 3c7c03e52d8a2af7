//! What a game can count on from the call: the same bits, its own views, errors, no allocation.

use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{
    Capsule, Crowd, CrowdMember, Error, Gravity, Input, JobSystem, YieldingCrowd,
};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Collider, World};
use fastrand::Rng;

use super::rig::{FLOOR, HEIGHT, RADIUS, Rig, SETUPS, room, toward};

const DT: f32 = 1.0 / 60.0;

/// A symmetric grid, a pile whose members differ only in mass, and some who fall on them.
fn throng() -> Rig {
    let mut rig: Rig = Rig::new(SETUPS[0], &room(18.0, 18.0));
    rig.add_grid(Vec3::X * -2.0, [15, 20], 0.85);
    (1..40_u8).for_each(|mass| rig.add(Vec3::X * 8.0).mass = mass.into());
    rig.add_grid(Vec3::Y * 3.0, [3, 3], 1.7);
    rig
}

fn press(members: &mut [CrowdMember]) {
    for member in members {
        let wish = toward(Vec3::X * 12.0, member.state.position(), 9.0);
        member.input = Gravity::new(20.0).input(&member.state, wish, None, DT);
    }
}

#[test]
fn neither_the_order_nor_the_threads_change_a_bit() {
    let (mut rig, mut random) = (throng(), Rng::with_seed(3));
    let (world, mut order) = (rig.backend.world(), Vec::from_iter(0..rig.members.len()));
    for tick in 0..60 {
        press(&mut rig.members);
        random.shuffle(&mut order);
        let mut shuffled: Vec<_> = order.iter().map(|&who| rig.members[who]).collect();
        rig.crowd.step(&mut rig.members, |_, _| world);
        // A new one, to show that the crowd remembers nothing.
        let mut other = YieldingCrowd::new();
        other.par_step(&mut shuffled, |_, _| world);
        for (index, &who) in order.iter().enumerate() {
            let bits = |member: &CrowdMember| format!("{:?}", member.state);
            assert_eq!(bits(&shuffled[index]), bits(&rig.members[who]), "{tick}");
            assert_eq!(other.stepped(index), rig.crowd.stepped(who));
            let touched = other.touched(index).map(|index| order[index]);
            assert!(touched.eq(rig.crowd.touched(who)));
        }
    }
}

/// Three threads, each of which goes through its share backward.
struct ScopedThreads;

impl JobSystem for ScopedThreads {
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        let (size, job) = (items.len().div_ceil(3).max(1), &job);
        std::thread::scope(|scope| {
            for (number, share) in items.chunks_mut(size).enumerate() {
                let share = share.iter_mut().enumerate().rev();
                scope.spawn(move || share.for_each(|(index, it)| job(number * size + index, it)));
            }
        });
    }
}

#[test]
fn an_engines_own_threads_change_no_bit_as_members_come_and_go() {
    let (mut rig, mut other) = (throng(), YieldingCrowd::new());
    let world = rig.backend.world();
    for count in [100, 0, 340, 1, 340, 200, 340] {
        press(&mut rig.members);
        let mut copies = rig.members[..count].to_vec();
        rig.crowd.step(&mut rig.members[..count], |_, _| world);
        other.step_on(&ScopedThreads, &mut copies, |_, _| world);
        assert_eq!(copies, rig.members[..count]);
        assert!((0..count).all(|who| other.stepped(who) == rig.crowd.stepped(who)));
    }
}

#[test]
fn a_step_allocates_nothing_after_the_first() {
    let mut rig = throng();
    let mut step = || {
        press(&mut rig.members);
        rig.crowd.step(&mut rig.members, |_, _| rig.backend.world());
    };
    step();
    let counted = allocation_counter::measure(|| (0..60).for_each(|_| step()));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_member_that_meets_nobody_steps_as_it_would_alone() {
    let mut rig: Rig = Rig::new(SETUPS[0], &room(4.0, 20.0));
    rig.add(Vec3::Y);
    rig.add(Vec3::Z * 5.0);
    let (world, mut alone) = (rig.backend.world(), rig.members[0].state);
    for _ in 0..40 {
        press(&mut rig.members);
        let member = rig.members[0];
        let stepped = member.character.step(world, &mut alone, member.input);
        rig.crowd.step(&mut rig.members, |_, _| world);
        assert_eq!(rig.crowd.stepped(0).copied(), stepped);
        assert_eq!(rig.members[0].state, alone);
    }
}

#[test]
fn each_member_has_its_own_view() {
    let mut rig: Rig = Rig::new(SETUPS[0], &[]);
    rig.add(Vec3::Z * -2.0);
    rig.add(Vec3::Z * 2.0);
    let (mut world, gate) = (World::new(), SharedShape::cuboid(0.1, 3.0, 9.0));
    world.insert(SharedShape::halfspace(Vec3::Y)).unwrap();
    let gate = Collider::new(gate).with_position(Vec3::X).with_owner(1);
    world.insert(gate).unwrap();
    for _ in 0..20 {
        press(&mut rig.members);
        let view = |who, _: &CrowdMember| world.view().excluding_owner(who as u64);
        rig.crowd.step(&mut rig.members, view);
    }
    assert!(rig.feet(0).x < 0.501 && rig.feet(1).x > 2.0);
}

#[test]
fn bad_input_fails_only_its_own_member() {
    let mut rig: Rig = Rig::new(SETUPS[0], &[FLOOR]);
    rig.add(Vec3::ZERO);
    rig.add(vec3(1.0, 0.0, 0.1)).mass = 0.0;
    rig.add(Vec3::NAN);
    rig.add(Vec3::Z * 3.0).mass = f32::NAN;
    rig.add(Vec3::Z * 3.1);
    rig.add(Vec3::Z * 6.0);
    let starts = rig.all_feet();
    for _ in 0..30 {
        press(&mut rig.members);
        rig.members[4].input = Input::velocity(Vec3::INFINITY, DT);
        rig.members[5].input = Input::displacement(Vec3::X * 1e30, DT);
        rig.crowd.step(&mut rig.members, |_, _| rig.backend.world());
        assert!(rig.feet(0).distance(starts[1]) > 1.5 * RADIUS);
    }
    assert!(rig.crowd.stepped(0).is_ok() && rig.feet(0).x > 2.0);
    let error = |who| rig.crowd.stepped(who).unwrap_err();
    assert!(matches!(error(1), Error::OutOfRange { name: "mass", .. }));
    assert!((2..5).all(|who| matches!(error(who), Error::NotFinite { .. })));
    assert!(matches!(error(5), Error::TooFar { .. }));
    assert_eq!(error(6), Error::UnknownMember);
    assert!([1, 3, 4, 5].iter().all(|&who| rig.feet(who) == starts[who]));
    assert!(rig.crowd.near(Vec3::NAN, 1.0, |_| ()).is_err());
    assert!(rig.crowd.near(Vec3::ZERO, -1.0, |_| ()).is_err());
    rig.crowd.step(&mut [], |_, _| rig.backend.world());
    assert_eq!(rig.crowd.near(Vec3::ZERO, 9.0, |_| panic!()), Ok(()));
}

#[test]
fn both_crowds_find_who_is_near_a_point() {
    let (mut rig, mut random, mut found) = (throng(), Rng::with_seed(4), 0);
    rig.run(0.2, |_, _| Vec3::X * 3.0);
    let mut plain = Crowd::new(HEIGHT).unwrap();
    for member in &rig.members {
        plain
            .insert(member.character.capsule(&member.state))
            .unwrap();
    }
    for _ in 0..200 {
        let point = vec3(random.f32() - 0.5, random.f32() / 4.0, random.f32() - 0.5) * 18.0;
        let distance = (random.f32() * 3.0 - 0.5).max(0.0);
        let is_near = |&who: &usize| {
            let feet = rig.feet(who);
            let on_axis = feet.with_y(point.y.clamp(feet.y + RADIUS, feet.y + HEIGHT - RADIUS));
            on_axis.distance(point) <= RADIUS + distance
        };
        let expected: Vec<_> = (0..rig.members.len()).filter(is_near).collect();
        let (mut a, mut b) = (Vec::new(), Vec::new());
        rig.crowd.near(point, distance, |who| a.push(who)).unwrap();
        plain
            .near(point, distance, |who| b.push(who.index()))
            .unwrap();
        a.sort_unstable();
        b.sort_unstable();
        assert_eq!([&a, &b], [&expected; 2]);
        found += expected.len();
    }
    assert!(found > 500, "{found}");
}

#[test]
fn a_crowd_finds_who_is_in_a_box() {
    let mut crowd = Crowd::new(2.0).unwrap();
    for x in 0..20_u8 {
        crowd
            .insert(Capsule::new(Vec3::X * f32::from(x), Vec3::Y * 0.5, 0.4))
            .unwrap();
    }
    let in_box = |min: Vec3, max: Vec3| {
        let mut found = Vec::new();
        crowd.in_box(min, max, |who| found.push(who.index()))?;
        found.sort_unstable();
        Ok::<_, Error>(found)
    };
    assert_eq!(
        in_box(vec3(2.5, 0.8, 0.3), vec3(5.7, 2.0, 1.0)),
        Ok(vec![3, 4, 5, 6])
    );
    assert_eq!(in_box(vec3(2.5, 1.0, 0.3), vec3(5.7, 2.0, 1.0)), Ok(vec![]));
    assert_eq!(
        in_box(Vec3::MIN / 4.0, Vec3::MAX / 4.0).map(|it| it.len()),
        Ok(20)
    );
    assert!(in_box(Vec3::ONE, Vec3::ZERO).is_err() && in_box(Vec3::NAN, Vec3::ONE).is_err());
}
