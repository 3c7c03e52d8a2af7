//! A level in the parry world and in rapier's, with each solid's place in the level as its id.

use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{
    Capsule, Character, CharacterState, Hit, Input, Motion, Overlap, PhysicsQuery,
};
use avoidance_parry::parry3d::math::Pose;
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_rapier::RapierCharacter;
use avoidance_rapier::rapier3d::prelude as rapier;

use super::record::Record;

#[derive(Clone)]
pub struct Solid {
    pub shape: SharedShape,
    pub position: Vec3,
    pub rotation: Quat,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Solid {
    pub fn moves(&self) -> bool {
        self.linear != Vec3::ZERO || self.angular != Vec3::ZERO
    }

    fn pose(&self) -> Pose {
        Pose::from_parts(self.position, self.rotation)
    }
}

pub trait World {
    /// What a game on this world would move a character with.
    type Controller;

    fn new(solids: &[Solid]) -> Self;

    /// Gives a solid that moves its new pose and velocity.
    fn update(&mut self, index: usize, solid: &Solid);

    fn view(&self) -> impl PhysicsQuery<ColliderId = usize>;

    fn insert_controller(
        &mut self,
        character: Character,
        state: &CharacterState,
    ) -> Self::Controller;

    fn step_controller(
        &mut self,
        controller: &mut Self::Controller,
        state: &mut CharacterState,
        input: Input,
        record: &mut Record,
    );
}

pub struct Parry(avoidance_parry::World, Vec<avoidance_parry::ColliderHandle>);

impl World for Parry {
    type Controller = Character;

    fn new(solids: &[Solid]) -> Self {
        let mut world = avoidance_parry::World::new();
        let insert = |solid: &Solid| {
            let collider = avoidance_parry::Collider::new(solid.shape.clone())
                .with_position(solid.position)
                .with_rotation(solid.rotation);
            world.insert(collider).unwrap()
        };
        let handles = solids.iter().map(insert).collect();
        Self(world, handles)
    }

    fn update(&mut self, index: usize, solid: &Solid) {
        let (world, handle) = (&mut self.0, self.1[index]);
        (world.set_pose(handle, solid.position, solid.rotation)).unwrap();
        (world.set_velocity(handle, solid.linear, solid.angular)).unwrap();
    }

    fn view(&self) -> impl PhysicsQuery<ColliderId = usize> {
        Numbered(self.0.view(), &self.1)
    }

    fn insert_controller(&mut self, character: Character, _: &CharacterState) -> Character {
        character
    }

    fn step_controller(
        &mut self,
        character: &mut Character,
        state: &mut CharacterState,
        input: Input,
        record: &mut Record,
    ) {
        let stepped = character.step(&self.0, state, input).unwrap();
        record.stepped_unnamed(&stepped, state);
    }
}

pub struct Rapier(rapier::PhysicsWorld, Vec<rapier::ColliderHandle>);

impl World for Rapier {
    type Controller = RapierCharacter;

    fn new(solids: &[Solid]) -> Self {
        let mut world = rapier::PhysicsWorld::new();
        let insert = |solid: &Solid| {
            let collider = rapier::ColliderBuilder::new(solid.shape.clone()).density(0.0);
            if solid.moves() {
                let body = rapier::RigidBodyBuilder::kinematic_velocity_based();
                world.insert(body.pose(solid.pose()), collider).1
            } else {
                world.insert_collider(collider.position(solid.pose()), None)
            }
        };
        let handles = solids.iter().map(insert).collect();
        avoidance_rapier::refresh(&mut world);
        Self(world, handles)
    }

    fn update(&mut self, index: usize, solid: &Solid) {
        let world = &mut self.0;
        let parent = world.colliders[self.1[index]].parent().unwrap();
        let body = &mut world.bodies[parent];
        body.set_position(solid.pose(), true);
        body.set_linvel(solid.linear, true);
        body.set_angvel(solid.angular, true);
        // This moves the centre of mass, which the body turns about.
        body.recompute_mass_properties_from_colliders(&world.colliders);
        avoidance_rapier::refresh(world);
    }

    fn view(&self) -> impl PhysicsQuery<ColliderId = usize> {
        Numbered(avoidance_rapier::View::new(&self.0), &self.1)
    }

    fn insert_controller(
        &mut self,
        character: Character,
        state: &CharacterState,
    ) -> RapierCharacter {
        RapierCharacter::insert(&mut self.0, character, state.position()).unwrap()
    }

    /// rapier itself never steps, since the bits of its simulation are not ours to keep.
    fn step_controller(
        &mut self,
        controller: &mut RapierCharacter,
        state: &mut CharacterState,
        input: Input,
        record: &mut Record,
    ) {
        *controller.state_mut() = *state;
        let stepped = controller.step(&mut self.0, input).unwrap();
        *state = *controller.state();
        record.stepped_unnamed(&stepped, state);
        let pose = self.0.bodies[controller.body()].position();
        record.vectors([pose.translation]);
        record.floats(pose.rotation.to_array());
    }
}

/// A view whose ids are places in a list of its handles.
struct Numbered<'a, W: PhysicsQuery>(W, &'a [W::ColliderId]);

impl<W: PhysicsQuery> Numbered<'_, W> {
    fn index(&self, handle: W::ColliderId) -> usize {
        self.1.iter().position(|&known| known == handle).unwrap()
    }
}

impl<W: PhysicsQuery> PhysicsQuery for Numbered<'_, W> {
    type ColliderId = usize;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(usize) -> bool,
    ) -> Option<Hit<usize>> {
        let accept = |handle| accept(self.index(handle));
        let hit = self.0.capsule_cast(capsule, direction, distance, &accept)?;
        Some(hit.with_collider(self.index(hit.collider)))
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
        self.0.overlap_capsule(capsule, &mut |overlap| {
            visit(overlap.with_collider(self.index(overlap.collider)));
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = usize>),
    ) {
        (self.0).focus(capsule, travel, &mut |near| run(&Numbered(near, self.1)));
    }

    fn motion(&self, index: usize) -> Option<Motion> {
        self.0.motion(self.1[index])
    }

    fn is_character(&self, index: usize) -> bool {
        self.0.is_character(self.1[index])
    }
}
