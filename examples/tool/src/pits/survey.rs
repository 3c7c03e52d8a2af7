//! The moves that are tried from one place. They depend on no other place, so any thread can play them.

use avoidance_conformance::backend::SceneQuery;
use avoidance_core::glam::Vec3;

use super::graph::{Grid, Search};
use super::moves::{Arrival, Attempt, Player, Rules};

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// Let the player come to rest.
    Drop,
    /// The few moves that cross open ground.
    Cross,
    /// Many more.
    Escape,
}

pub(super) struct Survey {
    pub arrivals: Vec<Arrival>,
    /// What has now been tried from there.
    pub search: Search,
    pub ticks: u64,
}

pub(super) fn survey(
    rules: &Rules,
    world: &SceneQuery,
    grid: Grid,
    task: Task,
    from: Vec3,
) -> Survey {
    let (mut player, mut arrivals) = (Player::new(rules, world), Vec::new());
    let has_left = |position| grid.key(position) != grid.key(from);
    // Tells whether the move was a plain walk to another cell.
    let mut try_move = |attempt| {
        let (arrival, is_plain) = player.attempt(from, attempt, has_left);
        let has_crossed = matches!(arrival, Arrival::At(position) if has_left(position));
        arrivals.push(arrival);
        is_plain && has_crossed
    };
    let mut search = Search::Open;
    match task {
        Task::Drop => arrivals.push(player.drop_from(from)),
        Task::Cross => {
            for walk in Attempt::along_axes() {
                if !try_move(walk) {
                    search = Search::Rim;
                    try_move(walk.with_jump());
                }
            }
        }
        Task::Escape => {
            search = Search::Exhausted;
            Attempt::to_escape().for_each(|attempt| _ = try_move(attempt));
        }
    }
    let ticks = player.ticks;
    Survey {
        arrivals,
        search,
        ticks,
    }
}
