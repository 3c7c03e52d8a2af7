//! What a soak counts beside the faults.

use super::*;

fn is_judged(puppet: &Puppet, clause: Clause) -> bool {
    puppet
        .verdict
        .judged
        .flags()
        .nth(clause.index().unwrap())
        .unwrap()
}

#[test]
fn a_clause_judges_only_where_it_applies_and_can_be_sure() {
    let scene = world([block(0.45, 2.0)]);
    let mut puppet = Puppet::standing(&scene, [0.0, 0.0]);
    let judged = |puppet: &Puppet| {
        [
            Clause::Inside,
            Clause::Backward,
            Clause::Share,
            Clause::Jump,
        ]
        .map(|it| is_judged(puppet, it))
    };
    assert_eq!(judged(&puppet), [true, false, false, false]);
    puppet.walk(STRIDE, [STRIDE, 0.0]);
    assert_eq!(judged(&puppet), [true, true, true, false]);
    puppet.walk(STRIDE, [STRIDE, 0.0]);
    assert_eq!(judged(&puppet), [true, true, false, false]);
    puppet.step(0.0, [STRIDE, 0.097], |step| step.jump = Some(6.0));
    assert_eq!(judged(&puppet), [true, false, false, true]);
}

#[test]
fn a_loss_of_the_ground_is_brief_unless_it_is_a_jump_a_fall_or_long() {
    let flickers = |height: f32, ticks: u32, jump: Option<f32>| {
        let scene = world([block(-4.0, height)]);
        let mut puppet = Puppet::standing(&scene, [0.0, height]);
        for _ in 0..ticks {
            puppet.step(0.5, [0.5, height], |step| {
                airborne(step);
                step.jump = jump;
            });
            assert!(!puppet.verdict.flickered);
        }
        puppet.walk(0.0, [0.5, 0.0]);
        puppet.verdict.flickered
    };
    assert!(flickers(0.1, 1, None) && flickers(0.29, 11, None));
    assert!(!flickers(0.1, 0, None) && !flickers(0.1, 13, None));
    assert!(!flickers(0.31, 1, None) && !flickers(0.1, 1, Some(6.0)));
}
