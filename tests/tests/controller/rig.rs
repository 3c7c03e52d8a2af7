pub use avoidance_parry::controller::{PackedState, State, Surface};
pub use avoidance_parry::glam::{Quat, Vec3};
pub use avoidance_parry::parry3d::shape::SharedShape;
pub use avoidance_parry::*;

pub const DT: f32 = 1.0 / 60.0;

#[derive(Clone)]
pub struct Rig {
    pub world: World,
    pub people: Characters<ColliderHandle>,
    /// Colliders with the velocity and the turn about Y at which they move.
    pub platforms: Vec<(ColliderHandle, Vec3, f32)>,
}

pub fn cuboid(center: [f32; 3], [x, y, z]: [f32; 3]) -> Collider {
    Collider::new(SharedShape::cuboid(x, y, z)).with_position(center.into())
}

impl Rig {
    pub fn empty() -> Self {
        Self {
            world: World::new(),
            people: Characters::new(),
            platforms: Vec::new(),
        }
    }

    pub fn floor() -> Self {
        let mut rig = Self::empty();
        rig.add(cuboid([0.0, -0.5, 0.0], [200.0, 0.5, 200.0]));
        rig
    }

    pub fn add(&mut self, collider: Collider) -> ColliderHandle {
        self.world.insert(collider).unwrap()
    }

    /// A deck whose top is at y = 0.
    pub fn deck(velocity: Vec3, turn: f32) -> Self {
        let mut rig = Self::empty();
        let deck = rig.add(cuboid([0.0, -0.5, 0.0], [30.0, 0.5, 30.0]));
        rig.platforms.push((deck, velocity, turn));
        rig
    }

    /// Ten stairs of 0.2 by 0.3, which begin at x = 1.
    pub fn add_stairs(&mut self) {
        for stair in 1..=10 {
            let (top, x) = (0.2 * stair as f32, 0.7 + 0.3 * stair as f32);
            self.add(cuboid([x + 10.0, top / 2.0, 0.0], [10.0, top / 2.0, 20.0]));
        }
    }

    pub fn spawn(&mut self, settings: Settings, feet: [f32; 3]) -> MemberId {
        self.people.spawn(settings, feet.into()).unwrap()
    }

    pub fn person(&mut self, feet: [f32; 3]) -> MemberId {
        self.spawn(Settings::default(), feet)
    }

    pub fn move_platforms(&mut self) {
        for &(handle, velocity, turn) in &self.platforms {
            let it = self.world.get(handle).unwrap();
            let rotation = (Quat::from_rotation_y(turn * DT) * it.rotation()).normalize();
            self.world
                .move_to(handle, it.position() + velocity * DT, rotation, DT)
                .unwrap();
        }
    }

    #[track_caller]
    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.move_platforms();
            self.people.step(&self.world, DT).unwrap();
            assert_eq!(self.people.errors().next(), None);
        }
    }

    #[track_caller]
    pub fn drive(&mut self, id: MemberId, controls: Controls, ticks: usize) -> Vec3 {
        for _ in 0..ticks {
            self.people[id].controls = controls;
            self.run(1);
        }
        self.people[id].position()
    }

    pub fn velocity(&self, id: MemberId) -> Vec3 {
        self.people[id].state().character.velocity()
    }

    pub fn height(&self, id: MemberId) -> f32 {
        self.people[id].state().character.height()
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        actual.distance(expected) <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

pub fn random_controls(random: &mut fastrand::Rng) -> Controls {
    let stick = Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let modes = [Mode::Fly, Mode::Swim { surface: Some(2.0) }, Mode::Free];
    let controls = match random.u8(..6) {
        0 => Controls::velocity(stick * 5.0),
        1 => Controls::root_motion(stick * 0.1),
        _ => Controls::new(stick),
    };
    controls
        .with_jump(random.u8(..4) == 0)
        .with_slide(random.u8(..8) == 0)
        .with_height((random.u8(..4) == 0).then_some(1.0))
        .with_nudge(if random.u8(..8) == 0 {
            stick * 0.05
        } else {
            Vec3::ZERO
        })
        .with_mode(modes.get(random.usize(..16)).copied().unwrap_or_default())
}
