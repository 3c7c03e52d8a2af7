//! Steps a yielding crowd among boxes, and checks what must hold in every tick.

use avoidance_conformance::backends::Parry;
use avoidance_conformance::oracle::{Oracle, Pill};
use avoidance_conformance::scene::{Collider, Pose};
use avoidance_conformance::{Backend, Scene, backend};
use avoidance_core::glam::{Quat, Vec3, vec3};
use avoidance_core::{Character, CharacterConfig, CrowdMember, Gravity, Motion, YieldingCrowd};
use fastrand::Rng;

pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
/// The promise, in metres.
pub const TOLERANCE: f64 = 0.001;
/// The documented most speed of parting: four radii a second.
const PARTING_SPEED: f32 = 4.0 * RADIUS;

/// A tick rate, a turn of the whole world in degrees, and a seed for the layout.
#[derive(Clone, Copy, Debug)]
pub struct Setup(pub f32, pub [f32; 3], pub u64);

/// Seed 0 leaves a layout exactly symmetric.
pub const SETUPS: [Setup; 3] = [
    Setup(60.0, [0.0; 3], 0),
    Setup(30.0, [50.0, 20.0, -110.0], 1),
    Setup(120.0, [90.0, 0.0, 0.0], 2),
];

/// A box's size and centre.
pub type Block = ([f32; 3], [f32; 3]);

pub const FLOOR: Block = ([120.0, 1.0, 120.0], [0.0, -0.5, 0.0]);

/// A floor and four thin walls, with `length` along x and `width` along z between them.
pub fn room(length: f32, width: f32) -> Vec<Block> {
    let end = |side: f32| {
        (
            [0.1, 9.0, width + 1.0],
            [side * (length + 0.1) / 2.0, 4.0, 0.0],
        )
    };
    let flank = |side: f32| {
        (
            [length + 1.0, 9.0, 0.1],
            [0.0, 4.0, side * (width + 0.1) / 2.0],
        )
    };
    vec![FLOOR, end(1.0), end(-1.0), flank(1.0), flank(-1.0)]
}

/// Positions and wishes are in the frame of the blocks, with +Y up.
pub struct Rig<B: Backend = Parry> {
    pub members: Vec<CrowdMember>,
    pub crowd: YieldingCrowd<B::Id>,
    pub backend: B,
    pub setup: Setup,
    /// The velocity of all the blocks.
    pub velocity: Vec3,
    /// Whether those that start deeper than the limit may get deeper.
    pub piles_may_deepen: bool,
    /// The farthest that any member moved in the last tick.
    pub longest_move: f32,
    scene: Scene,
    oracle: Oracle,
    turn: Quat,
    travelled: Vec3,
    random: Rng,
}

impl<B: Backend> Rig<B> {
    pub fn new(setup: Setup, blocks: &[Block]) -> Self {
        let turn = Pose::from_degrees(Vec3::ZERO, setup.1.into()).rotation;
        let scene =
            Scene::of(blocks.iter().map(|&(size, at)| {
                (Collider::cuboid(size).at(turn * Vec3::from(at))).turned(setup.1)
            }));
        Self {
            members: Vec::new(),
            crowd: YieldingCrowd::new(),
            backend: backend::build(&scene).unwrap(),
            oracle: Oracle::new(&scene),
            velocity: Vec3::ZERO,
            travelled: Vec3::ZERO,
            piles_may_deepen: false,
            longest_move: 0.0,
            random: Rng::with_seed(setup.2),
            setup,
            scene,
            turn,
        }
    }

    pub fn add_sized(&mut self, feet: Vec3, radius: f32, height: f32) -> &mut CrowdMember {
        let mut config = CharacterConfig::default();
        config.inherit_platform_velocity = true;
        let character = Character::new(radius, height, config).unwrap();
        let state = character.spawn(self.turn * (feet + self.travelled));
        let state = state.with_up(self.turn * Vec3::Y);
        self.members.push_mut(CrowdMember::new(character, state))
    }

    pub fn add(&mut self, feet: Vec3) -> &mut CrowdMember {
        self.add_sized(feet, RADIUS, HEIGHT)
    }

    /// Adds rows along x of columns along z, round `middle`. The seed shakes them, but not into touch.
    pub fn add_grid(&mut self, middle: Vec3, [rows, columns]: [u16; 2], spacing: f32) {
        let play = (spacing - 2.0 * RADIUS) * f32::from(self.setup.2 != 0);
        for index in 0..rows * columns {
            let mut place = |at: u16, of: u16| {
                (f32::from(at) - f32::from(of - 1) / 2.0) * spacing
                    + (self.random.f32() - 0.5) * play
            };
            let offset = vec3(
                place(index / columns, rows),
                0.0,
                place(index % columns, columns),
            );
            self.add(middle + offset);
        }
    }

    pub fn feet(&self, who: usize) -> Vec3 {
        self.turn.inverse() * self.members[who].state.position() - self.travelled
    }

    pub fn all_feet(&self) -> Vec<Vec3> {
        (0..self.members.len()).map(|who| self.feet(who)).collect()
    }

    pub fn ticks(&self, seconds: f32) -> usize {
        (seconds * self.setup.0) as usize
    }

    /// Makes ticks until `is_done`, and gives the seconds that it took.
    pub fn run_until(
        &mut self,
        most_seconds: f32,
        wish: impl Fn(usize, Vec3) -> Vec3,
        is_done: impl Fn(&Self) -> bool,
    ) -> Option<f32> {
        let ticks = (1..=self.ticks(most_seconds)).find(|_| {
            self.tick(&wish, |_| None);
            is_done(self)
        });
        ticks.map(|ticks| ticks as f32 / self.setup.0)
    }

    pub fn run(&mut self, seconds: f32, wish: impl Fn(usize, Vec3) -> Vec3) {
        self.run_until(seconds, wish, |_| false);
    }

    /// With no wishes, all must land and come apart within `seconds`, and then stay still.
    pub fn assert_settles(&mut self, seconds: f32) {
        let idle = |_, _| Vec3::ZERO;
        let took = self.run_until(seconds, idle, |rig| rig.longest_move <= 1e-4);
        let (setup, deepest) = (self.setup, self.deepest());
        assert!(took.is_some(), "still moving, {deepest} deep: {setup:?}");
        assert!(deepest <= TOLERANCE, "at rest {deepest} deep: {setup:?}");
        assert!(self.members.iter().all(|it| it.state.is_grounded()));
        let moved = self.run_until(0.3, idle, |rig| rig.longest_move > 1e-4);
        assert_eq!(moved, None, "it moved again: {setup:?}");
    }

    pub fn deepest(&self) -> f64 {
        let mut deepest = 0.0_f64;
        each_overlap(&self.pills(), |_, _, depth| deepest = deepest.max(depth));
        deepest
    }

    pub fn tick(
        &mut self,
        wish: impl Fn(usize, Vec3) -> Vec3,
        jump: impl Fn(usize) -> Option<f32>,
    ) {
        let (dt, before, starts) = (self.setup.0.recip(), self.pills(), self.all_feet());
        let largest = before.iter().fold(0.0, |most, it| it.radius.max(most)) as f32;
        let mut fastest = PARTING_SPEED * largest / RADIUS;
        for (who, member) in self.members.iter_mut().enumerate() {
            let wish = wish(who, starts[who]);
            fastest = fastest.max(wish.length());
            member.input = Gravity::new(20.0).input(&member.state, self.turn * wish, jump(who), dt);
        }
        self.move_blocks(dt);
        let (crowd, members) = (&mut self.crowd, &mut self.members);
        (self.backend).lend(&mut |world, _| crowd.step(members, |_, _| world));
        let after = self.pills();
        self.longest_move = 0.0;
        for (who, &start) in starts.iter().enumerate() {
            let (moved, setup) = (self.feet(who) - start, self.setup);
            self.longest_move = self.longest_move.max(moved.length());
            // The promise allows 2% more than was asked.
            let (level, most) = (
                moved.with_y(0.0).length(),
                1.02 * fastest * dt + TOLERANCE as f32,
            );
            assert!(level <= most, "{who} was thrown by {moved}: {setup:?}");
            self.assert_clear_of_walls(who, &before[who], &after[who]);
        }
        self.assert_within_the_limit(&before, &after);
    }

    fn move_blocks(&mut self, dt: f32) {
        if self.velocity == Vec3::ZERO {
            return;
        }
        self.travelled += self.velocity * dt;
        let motion = Motion::new(self.turn * self.velocity, Vec3::ZERO, Vec3::ZERO);
        for (index, collider) in self.scene.colliders.iter().enumerate() {
            let mut pose = collider.pose();
            pose.position += self.turn * self.travelled;
            self.backend.place(index, pose, Some(motion));
        }
    }

    /// The capsules, as they lie to the blocks where those started.
    fn pills(&self) -> Vec<Pill> {
        let back = -(self.turn * self.travelled).as_dvec3();
        let pill = |it: &CrowdMember| Pill::from(&it.character.capsule(&it.state)).translated(back);
        self.members.iter().map(pill).collect()
    }

    fn assert_clear_of_walls(&self, who: usize, before: &Pill, after: &Pill) {
        let (feet, setup, travel) = (self.feet(who), self.setup, after.center - before.center);
        let status = self.crowd.stepped(who).unwrap().status();
        assert!(!status.is_stuck(), "{who} is stuck at {feet}: {setup:?}");
        let depth = -self.oracle.gap(after, 0.0);
        assert!(
            depth <= TOLERANCE,
            "{who} is {depth} in a wall at {feet}: {setup:?}"
        );
        let crossed =
            travel.length() > after.radius && self.oracle.crossed(before, travel).is_some();
        assert!(!crossed, "{who} went through a wall to {feet}: {setup:?}");
    }

    fn assert_within_the_limit(&self, before: &[Pill], after: &[Pill]) {
        each_overlap(after, |a, b, depth| {
            let limit = after[a].radius.min(after[b].radius) / 2.0;
            if depth > limit {
                let was = -before[a].gap_to(&before[b]);
                let is_no_deeper = self.piles_may_deepen || depth <= was + TOLERANCE / 10.0;
                let (feet, setup) = (self.feet(a), self.setup);
                assert!(
                    was > limit && is_no_deeper,
                    "{a} at {feet} went from {was} to {depth} in {b}: {setup:?}"
                );
            }
        });
    }
}

fn each_overlap(pills: &[Pill], mut visit: impl FnMut(usize, usize, f64)) {
    let boxed = |(index, it): (usize, &Pill)| {
        let half = it.half_axis.abs() + it.radius;
        (
            (it.center - half).to_array(),
            (it.center + half).to_array(),
            index,
        )
    };
    let mut boxes: Vec<_> = pills.iter().enumerate().map(boxed).collect();
    boxes.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    for (rank, (low, high, a)) in boxes.iter().enumerate() {
        for (from, to, b) in &boxes[rank + 1..] {
            if from[0] > high[0] {
                break;
            }
            if from[1] <= high[1] && low[1] <= to[1] && from[2] <= high[2] && low[2] <= to[2] {
                visit(*a, *b, -pills[*a].gap_to(&pills[*b]));
            }
        }
    }
}

pub fn toward(point: Vec3, feet: Vec3, speed: f32) -> Vec3 {
    (point - feet).with_y(0.0).normalize_or_zero() * speed
}
