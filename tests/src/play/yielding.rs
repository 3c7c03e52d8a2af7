//! One tick of a yielding crowd, which steps all its members in one call.

use avoidance_core::{CrowdMember, YieldingCrowd};

use super::rules::SceneRules;
use super::step::Step;
use super::walker::{Seen, Walker};
use crate::backend::SceneQuery;
use crate::scene::{Input, Scene};

/// Gives a step for each of the `walkers`, which are characters. The caller numbers them.
pub(super) fn step_all(
    crowd: &mut YieldingCrowd<usize>,
    walkers: &mut [Walker],
    scene: &Scene,
    world: &SceneQuery,
    inputs: &[Input],
) -> Vec<Step> {
    let (seen, mut members, mut begun) = (
        Seen {
            world,
            index: &|it| it,
        },
        Vec::new(),
        Vec::new(),
    );
    let others = scene.neighbours.iter().map(|neighbour| neighbour.mass);
    let masses = [scene.mass].into_iter().chain(others);
    for ((walker, input), mass) in walkers.iter_mut().zip(inputs).zip(masses) {
        let mut step = walker.begin(scene, input);
        if let Walker::Character(strider) = walker {
            let plan = strider.plan(scene, &seen, input, &mut step);
            let mut member = CrowdMember::new(strider.character, strider.state).with_mass(mass);
            member.input = plan.as_ref().map_or(member.input, |plan| plan.asked);
            members.push(member);
            begun.push((step, plan));
        }
    }
    let is_one_way = |collider: usize| scene.colliders[collider].one_way;
    match scene.colliders.iter().any(|collider| collider.one_way) {
        _ if scene.has_rules() => {
            let index = seen.index;
            crowd.step_with_rules(&mut members, |_, _| world, &SceneRules { scene, index });
        }
        true => crowd.step(&mut members, |_, it| {
            (it.character).with_one_way(world, &it.state, it.input, is_one_way)
        }),
        false => crowd.step(&mut members, |_, _| world),
    }
    let mut steps = Vec::new();
    for (who, (walker, (mut step, plan))) in walkers.iter_mut().zip(begun).enumerate() {
        if let Walker::Character(strider) = walker {
            strider.state = members[who].state;
            match plan.and_then(|plan| Ok((plan, crowd.stepped(who)?))) {
                Ok((plan, stepped)) => strider.report(&plan, stepped, seen.index, &mut step),
                Err(error) => step.refusal = Some(error),
            }
        }
        step.to = walker.stance();
        steps.push(step);
    }
    steps
}
