//! The cells in which a player has stood, and the moves between them.

use std::collections::{BTreeMap, HashMap, HashSet};

use avoidance_core::glam::{IVec3, Mat3, Vec3};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::Pit;
use super::falls::Brink;
use avoidance_conformance::scene::Scene;
use avoidance_conformance::soak::heading;

/// A cell's width in radii. Its diagonal is under two radii, so no wall fits between two positions in it.
const CELL_RADII: f32 = 1.4;
/// A cell is as high as a step, so that no ledge fits in it, but at least this many radii.
const MIN_CELL_HEIGHT: f32 = 0.25;

/// What has been tried from a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// Too little to tell, so it may lead anywhere.
    Untried,
    /// It can be left by a plain walk each way.
    Open,
    /// It is beside a wall or a drop, and the first few moves have been tried.
    Rim,
    Exhausted,
}

struct Cell {
    /// Where a player first stood in it. Every move starts there.
    position: Vec3,
    search: Search,
    /// Whether a move from it ends in no cell.
    has_exit: bool,
    /// The edge that was crossed by the first move from it that fell out of the level.
    brink: Option<Vec3>,
}

/// A set of cells that has no way out.
pub(super) struct PitCells {
    pub cells: Vec<usize>,
    /// A cell outside that leads into it.
    entry: usize,
}

/// A set of cells that all lead to each other. Its size is its number of cells.
#[derive(Clone, Copy, Default)]
struct Region {
    size: usize,
    can_exit: bool,
    /// The size of the largest region that it leads to, itself included.
    largest_ahead: usize,
    /// The size of the largest region that leads to it.
    largest_behind: usize,
}

impl Region {
    fn is_pit(&self) -> bool {
        !self.can_exit && self.largest_behind > self.largest_ahead
    }

    /// Whether it leads down to a larger region, from which there is no way up.
    fn is_perch(&self) -> bool {
        self.largest_ahead > self.size.max(self.largest_behind)
    }
}

/// From a position to a cell's coordinates, of which the third is the height.
#[derive(Clone, Copy)]
pub(super) struct Grid(Mat3);

impl Grid {
    pub fn key(self, position: Vec3) -> IVec3 {
        (self.0 * position).round().as_ivec3()
    }
}

pub(super) struct Graph {
    moves: DiGraph<Cell, ()>,
    cells: HashMap<IVec3, usize>,
    grid: Grid,
    cell_area: f32,
}

impl Graph {
    pub fn new(level: &Scene) -> Self {
        let width = CELL_RADII * level.radius;
        let height = level.max_step.max(MIN_CELL_HEIGHT * level.radius);
        let [ahead, aside] = [0.0, 0.25].map(|turns| heading(level, turns) / width);
        Self {
            moves: DiGraph::new(),
            cells: HashMap::new(),
            grid: Grid(Mat3::from_cols(ahead, aside, level.up.normalize() / height).transpose()),
            cell_area: width * width,
        }
    }

    pub fn len(&self) -> usize {
        self.moves.node_count()
    }

    pub fn position(&self, cell: usize) -> Vec3 {
        self.moves[NodeIndex::new(cell)].position
    }

    pub fn search(&self, cell: usize) -> Search {
        self.moves[NodeIndex::new(cell)].search
    }

    pub fn set_search(&mut self, cell: usize, search: Search) {
        self.moves[NodeIndex::new(cell)].search = search;
    }

    pub fn add_exit(&mut self, cell: usize) {
        self.moves[NodeIndex::new(cell)].has_exit = true;
    }

    pub fn add_fall(&mut self, cell: usize, brink: Vec3) {
        self.add_exit(cell);
        (self.moves[NodeIndex::new(cell)].brink).get_or_insert(brink);
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The cell of `position`, which is added if it is new.
    pub fn cell_at(&mut self, position: Vec3) -> usize {
        let cell = Cell {
            position,
            search: Search::Untried,
            has_exit: false,
            brink: None,
        };
        let slot = self.cells.entry(self.grid.key(position));
        *slot.or_insert_with(|| self.moves.add_node(cell).index())
    }

    pub fn link(&mut self, from: usize, position: Vec3) {
        let to = self.cell_at(position);
        if to != from {
            (self.moves).update_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
    }

    fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.moves.raw_edges().iter()).map(|it| (it.source().index(), it.target().index()))
    }

    /// The pits by the moves so far. With `is_first_home`, the region of the first cell counts as the
    /// largest, so that every place with no way back to it is a pit.
    pub fn pits(&self, is_first_home: bool) -> Vec<PitCells> {
        let regions = self.region_of_each_cell(is_first_home, |_| true);
        let is_pit = |cell: usize| regions[cell].is_pit();
        let mut joined = UnionFind::new(self.len());
        for (from, to) in self.links().filter(|&(from, _)| is_pit(from)) {
            joined.union(from, to);
        }
        // Of the ways in, the one from the largest region is the likeliest to be a player's.
        let mut entries: BTreeMap<usize, usize> = BTreeMap::new();
        for (from, to) in self
            .links()
            .filter(|&(from, to)| !is_pit(from) && is_pit(to))
        {
            let entry = entries.entry(joined.find(to)).or_insert(from);
            if regions[from].largest_ahead > regions[*entry].largest_ahead {
                *entry = from;
            }
        }
        let mut cells: HashMap<usize, Vec<usize>> = HashMap::new();
        for cell in (0..self.len()).filter(|&cell| is_pit(cell)) {
            cells.entry(joined.find(cell)).or_default().push(cell);
        }
        let pit = |(root, entry)| {
            Some(PitCells {
                cells: cells.remove(&root)?,
                entry,
            })
        };
        entries.into_iter().filter_map(pit).collect()
    }

    /// Every fall out of the level. `is_first_home` is as for [`pits`](Self::pits).
    pub fn brinks(&self, is_first_home: bool) -> Vec<Brink> {
        // The top of a room's walls can have more cells than its floor, but few that are open.
        let regions = self.region_of_each_cell(is_first_home, |it| it.search == Search::Open);
        let brink = |(cell, region): (&Cell, Region)| {
            Some(Brink {
                point: cell.brink?,
                approach: region.size.max(region.largest_behind),
                is_out_of_reach: region.is_perch(),
            })
        };
        let cells = self.moves.node_weights();
        cells.zip(regions).filter_map(brink).collect()
    }

    /// Only the cells that `counts` accepts add to a size.
    fn region_of_each_cell(&self, is_first_home: bool, counts: fn(&Cell) -> bool) -> Vec<Region> {
        // Each component comes after all that it leads to.
        let components = kosaraju_scc(&self.moves);
        let mut numbers = vec![0; self.len()];
        for (number, members) in components.iter().enumerate() {
            members
                .iter()
                .for_each(|cell| numbers[cell.index()] = number);
        }
        let size = |number: usize| match is_first_home && number == numbers[0] {
            true => usize::MAX,
            false => (components[number].iter())
                .filter(|&&cell| counts(&self.moves[cell]))
                .count(),
        };
        let following = |number: usize| {
            let cells = components[number]
                .iter()
                .flat_map(|&it| self.moves.neighbors(it));
            (cells.map(|cell| numbers[cell.index()])).filter(move |&next| next != number)
        };
        let mut regions: Vec<Region> = Vec::new();
        for (number, members) in components.iter().enumerate() {
            let mut cells = members.iter().map(|&cell| &self.moves[cell]);
            let ahead = || following(number).map(|next| regions[next]);
            let size = size(number);
            regions.push(Region {
                size,
                can_exit: cells.any(|it| it.has_exit || it.search == Search::Untried)
                    || ahead().any(|it| it.can_exit),
                largest_ahead: ahead().fold(size, |most, it| most.max(it.largest_ahead)),
                largest_behind: 0,
            });
        }
        for number in (0..components.len()).rev() {
            let behind = regions[number].largest_behind.max(regions[number].size);
            for next in following(number) {
                regions[next].largest_behind = regions[next].largest_behind.max(behind);
            }
        }
        numbers.iter().map(|&number| regions[number]).collect()
    }

    /// The area of these cells. A slope passes through two of one column, which count once.
    pub fn area(&self, cells: impl Iterator<Item = usize>) -> f32 {
        let keys: HashSet<_> = cells
            .map(|cell| self.grid.key(self.position(cell)))
            .collect();
        let tops = keys
            .iter()
            .filter(|&&key| !keys.contains(&(key + IVec3::Z)));
        tops.count() as f32 * self.cell_area
    }

    pub fn describe(&self, pit: &PitCells) -> Pit {
        let floor: Vec<_> = pit.cells.iter().map(|&cell| self.position(cell)).collect();
        let middle = floor.iter().sum::<Vec3>() / floor.len() as f32;
        let by_distance = |a: &Vec3, b: &Vec3| a.distance(middle).total_cmp(&b.distance(middle));
        Pit {
            position: floor.iter().copied().min_by(by_distance).unwrap_or(middle),
            entry: self.position(pit.entry),
            area: self.area(pit.cells.iter().copied()),
            floor,
        }
    }
}
