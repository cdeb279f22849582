//! Finds the value of one position, and visits only what it reaches.
//!
//! The stack is a linked list through the positions. One that is needed again moves to the top, so
//! memory follows the number of positions and not that of moves. A position's steps are counted once,
//! so those of a search follow from the set of positions that it reaches, in whatever order.

use foldhash::HashMap;

use super::marks::Marks;
use super::{Bounds, Evaluator, Moves, Point, Program, Stop};

pub type Memo = HashMap<Point, u32>;

const POSITION_STEPS: u64 = 300;
const LOOK_UP_STEPS: u64 = 15;
/// The values of positions that have none yet.
const WAITING: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;
/// The end of the stack.
const NONE: u32 = u32::MAX;

struct Node {
    point: Point,
    value: u32,
    above: u32,
    below: u32,
    /// The last position that needed it.
    needed_by: u32,
}

pub struct Search<'a> {
    program: &'a Program,
    /// How many more positions may be found.
    room: usize,
    most_positions: usize,
    nodes: Vec<Node>,
    places: HashMap<Point, u32>,
    top: u32,
    marks: Marks,
    /// Whether every move so far led to an earlier position in row-major order, and to a smaller sum.
    descends: [bool; 2],
    /// Whether a move so far made a parameter larger.
    pub grows: bool,
}

impl<'a> Search<'a> {
    /// `known` of the `most_positions` are taken already.
    pub fn new(program: &'a Program, known: usize, most_positions: usize) -> Self {
        Self {
            program,
            room: most_positions.saturating_sub(known),
            most_positions,
            nodes: Vec::new(),
            places: HashMap::default(),
            top: NONE,
            marks: Marks::new(),
            descends: [true; 2],
            grows: false,
        }
    }

    /// Whether nothing so far suggests a game that goes on for ever.
    pub fn seems_finite(&self) -> bool {
        self.descends.contains(&true)
    }

    /// Makes room for positions that need not be kept after all.
    pub fn forget(&mut self, positions: usize) {
        self.room += positions;
    }

    /// The values of `root` and of all that it reaches, other than what is `known`.
    pub fn run(
        &mut self,
        evaluator: &mut Evaluator,
        root: Point,
        known: impl Fn(Point) -> Option<u32>,
    ) -> Result<impl Iterator<Item = (Point, u32)>, Stop> {
        self.nodes.clear();
        self.places = HashMap::default();
        self.top = NONE;
        let mut needed = vec![self.add(root)?];
        loop {
            // Small positions first: they seldom need the large ones.
            evaluator.meter.sort(&mut needed, &|&a, &b| {
                self.nodes[b as usize]
                    .point
                    .cmp(&self.nodes[a as usize].point)
            })?;
            needed.drain(..).for_each(|node| self.raise(node));
            let Some(node) = self.nodes.get_mut(self.top as usize) else {
                return Ok(self.nodes.iter().map(|node| (node.point, node.value)));
            };
            let (point, is_again) = (node.point, std::mem::replace(&mut node.value, OPEN) == OPEN);
            let account = (evaluator.spent, evaluator.most);
            if is_again {
                evaluator.most = u64::MAX;
            }
            evaluator.spend(POSITION_STEPS + 100 * self.program.clauses.len() as u64)?;
            let (program, top) = (self.program, self.top);
            let mut mark = |evaluator: &mut Evaluator, moves: &Moves| {
                self.mark(evaluator, moves, &known, &mut needed)
            };
            evaluator.moves(program, &[point], &mut mark)?;
            if is_again {
                (evaluator.spent, evaluator.most) = account;
            }
            let mex = self.marks.mex();
            if needed.is_empty() {
                self.marks.admit(mex)?;
                self.nodes[top as usize].value = mex;
                self.unlink(top);
            }
        }
    }

    /// Marks the values of the top position's moves, and notes the positions that have none yet.
    fn mark(
        &mut self,
        evaluator: &mut Evaluator,
        moves: &Moves,
        known: impl Fn(Point) -> Option<u32>,
        needed: &mut Vec<u32>,
    ) -> Result<(), Stop> {
        evaluator.spend(LOOK_UP_STEPS * (moves.owners.len() * moves.terms) as u64)?;
        let (top, from) = (self.top, self.nodes[self.top as usize].point);
        let size = |point: Point| point.map(i128::from).iter().sum::<i128>();
        for lane in moves.lanes() {
            let mut sum = 0;
            for (point, copies) in moves.outcome(lane) {
                self.grows |= !Bounds { last: from }.holds(point);
                self.descends[0] &= point < from;
                self.descends[1] &= size(point) < size(from);
                let value = match known(point) {
                    Some(value) => value,
                    None => {
                        let place = self
                            .places
                            .get(&point)
                            .copied()
                            .map_or_else(|| self.add(point), Ok)?;
                        let node = &mut self.nodes[place as usize];
                        match node.value {
                            OPEN => return Err(self.cycle(place)),
                            WAITING => needed.extend(
                                (std::mem::replace(&mut node.needed_by, top) != top)
                                    .then_some(place),
                            ),
                            _ => {}
                        }
                        if node.value == WAITING { 0 } else { node.value }
                    }
                };
                self.marks.admit(value)?;
                sum ^= value * (copies % 2) as u32;
            }
            self.marks.mark(sum);
        }
        Ok(())
    }

    fn add(&mut self, point: Point) -> Result<u32, Stop> {
        self.room = self
            .room
            .checked_sub(1)
            .ok_or(Stop::Positions(self.most_positions))?;
        self.nodes.try_reserve(1)?;
        self.places.try_reserve(1)?;
        let place = self.nodes.len() as u32;
        self.nodes.push(Node {
            point,
            value: WAITING,
            above: NONE,
            below: NONE,
            needed_by: NONE,
        });
        self.places.insert(point, place);
        Ok(place)
    }

    fn unlink(&mut self, place: u32) {
        let Node { above, below, .. } = self.nodes[place as usize];
        match self.nodes.get_mut(above as usize) {
            Some(node) => node.below = below,
            None if self.top == place => self.top = below,
            None => {}
        }
        if let Some(node) = self.nodes.get_mut(below as usize) {
            node.above = above;
        }
    }

    fn raise(&mut self, place: u32) {
        self.unlink(place);
        if let Some(node) = self.nodes.get_mut(self.top as usize) {
            node.above = place;
        }
        let node = &mut self.nodes[place as usize];
        (node.above, node.below, self.top) = (NONE, self.top, place);
    }

    /// The open positions from this one to the top are each a move from the one before.
    #[cold]
    fn cycle(&self, first: u32) -> Stop {
        let node = |place: u32| self.nodes.get(place as usize);
        let stack = std::iter::successors(node(first), |below| node(below.above));
        let path: Vec<_> = stack
            .filter(|node| node.value == OPEN)
            .map(|node| node.point)
            .collect();
        let mut shown: Vec<_> = path
            .iter()
            .take(6)
            .map(|&point| self.program.show(point))
            .collect();
        shown.extend((path.len() > 6).then(|| format!("{} more", path.len() - 6)));
        Stop::Fault(format!(
            "a position can be reached from itself: {} -> {}",
            shown.join(" -> "),
            shown[0]
        ))
    }
}
