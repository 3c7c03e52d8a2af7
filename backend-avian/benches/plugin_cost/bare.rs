//! The least that a game could write without the plugin: steps on a view of avian's world, with a crowd so
//! that the walkers meet each other.

use avoidance_avian::v0_7::bevy::{ecs as bevy_ecs, prelude::*};
use avoidance_avian::v0_7::{AvianWorld, CharacterController, ToBevy, ToCore};
use avoidance_avian::{
    Character, CharacterConfig, Crowd, CrowdMember, Gravity, MemberId, YieldingCrowd,
};

use crate::{Case, level};

/// The plugin's default capsule.
const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;

#[derive(Resource)]
pub struct Walkers {
    members: Vec<CrowdMember>,
    meeting: Meeting,
}

enum Meeting {
    Block(Box<Crowd>, Vec<MemberId>),
    Yield(Box<YieldingCrowd<Entity>>),
}

impl Walkers {
    pub fn new(case: &Case) -> Self {
        let character = Character::new(RADIUS, HEIGHT, CharacterConfig::default()).unwrap();
        let members: Vec<_> = case
            .starts
            .iter()
            .map(|it| CrowdMember::new(character, character.spawn(it.to_core())))
            .collect();
        let meeting = if case.yields {
            Meeting::Yield(Box::default())
        } else {
            let mut crowd = Box::new(Crowd::new(2.0).unwrap());
            let insert = |it: &CrowdMember| crowd.insert(character.capsule(&it.state)).unwrap();
            let ids = members.iter().map(insert).collect();
            Meeting::Block(crowd, ids)
        };
        Self { members, meeting }
    }
}

pub fn steer(time: Res<Time>, mut walkers: ResMut<Walkers>) {
    let gravity = Gravity::new(CharacterController::default().gravity);
    for (index, member) in walkers.members.iter_mut().enumerate() {
        let wished = level::velocity(index, time.elapsed_secs()).to_core();
        member.input = gravity.input(&member.state, wished, None, time.delta_secs());
    }
}

pub fn step(world: AvianWorld, walkers: ResMut<Walkers>) -> Result {
    let Walkers { members, meeting } = walkers.into_inner();
    match meeting {
        Meeting::Yield(crowd) => crowd.step(members, |_, _| world.view()),
        Meeting::Block(crowd, ids) => {
            for (it, &id) in members.iter_mut().zip(&*ids) {
                let world = crowd.over(world.view(), Some(id));
                it.character.step(&world, &mut it.state, it.input)?;
                drop(world);
                crowd.set(id, it.character.capsule(&it.state))?;
            }
        }
    }
    Ok(())
}

pub fn feet(app: &App) -> impl Iterator<Item = Vec3> {
    let members = &app.world().resource::<Walkers>().members;
    members.iter().map(|it| it.state.position().to_bevy())
}
