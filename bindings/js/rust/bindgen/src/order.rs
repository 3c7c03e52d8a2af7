//! Lines the functions up so that each follows those that it is most like, since gzip looks only 32 KB back.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use walrus::ir::{Instr, InstrLocId, Visitor, dfs_in_order};
use walrus::{LocalFunction, Module};

/// Functions are compared by their runs of this many instructions.
const RUN: usize = 5;
/// About how many different runs are within gzip's reach.
const WINDOW: usize = 6000;
/// A short function counts as having this many more runs, or one match would make it the best.
const HANDICAP: f32 = 10.0;

/// Puts each function's place in front of its name, by which `wasm-opt` then sorts them.
pub fn number_by_likeness(module: &mut Module) {
    let (ids, runs): (Vec<_>, Vec<_>) = (module.funcs.iter_local())
        .map(|(id, function)| (id, runs_of(function)))
        .unzip();
    for (place, index) in line_up(&runs).into_iter().enumerate() {
        let name = &mut module.funcs.get_mut(ids[index]).name;
        *name = Some(format!(
            "{place:05} {}",
            name.as_deref().unwrap_or_default()
        ));
    }
}

/// Takes next, again and again, the function with the greatest share of its runs in the window.
fn line_up(runs: &[BTreeSet<u64>]) -> Vec<usize> {
    // For each run: the functions that have it, and how many of those are in the window.
    let mut owners = HashMap::<u64, (Vec<usize>, i32)>::new();
    for (index, own) in runs.iter().enumerate() {
        own.iter()
            .for_each(|&run| owners.entry(run).or_default().0.push(index));
    }
    let mut count = |scores: &mut [f32], index: usize, change: i32| {
        for run in &runs[index] {
            let (functions, seen) = owners.entry(*run).or_default();
            *seen += change;
            if *seen == change.max(0) {
                // A rare run says more.
                let weight = change as f32 / (functions.len() as f32).sqrt();
                functions
                    .iter()
                    .for_each(|&it| scores[it] += weight / (runs[it].len() as f32 + HANDICAP));
            }
        }
    };
    let (mut scores, mut order, mut window) =
        (vec![0.0_f32; runs.len()], Vec::new(), VecDeque::new());
    while order.len() < runs.len() {
        let best = (0..runs.len()).fold(
            0,
            |best, it| if scores[it] > scores[best] { it } else { best },
        );
        scores[best] = f32::NEG_INFINITY;
        order.push(best);
        window.push_back(best);
        count(&mut scores, best, 1);
        while window.iter().map(|&it| runs[it].len()).sum::<usize>() > WINDOW
            && let Some(oldest) = window.pop_front_if(|it| *it != best)
        {
            count(&mut scores, oldest, -1);
        }
    }
    order
}

fn runs_of(function: &LocalFunction) -> BTreeSet<u64> {
    struct Hashes(Vec<u64>);
    impl Visitor<'_> for Hashes {
        fn visit_instr(&mut self, instruction: &Instr, _: &InstrLocId) {
            self.0.push(match instruction {
                Instr::Call(_)
                | Instr::Const(_)
                | Instr::Load(_)
                | Instr::Store(_)
                | Instr::Binop(_)
                | Instr::Unop(_) => hash(format!("{instruction:?}")),
                // The ids of locals and blocks differ between any two functions.
                _ => hash(std::mem::discriminant(instruction)),
            });
        }
    }

    let mut hashes = Hashes(Vec::new());
    dfs_in_order(&mut hashes, function, function.entry_block());
    hashes.0.windows(RUN).map(hash).collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
