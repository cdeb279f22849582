//! Counts winning moves and lists the first few, within a limit on the work.

use super::{Action, Refusal};

/// What a listed move costs. A step takes about a nanosecond.
pub const LISTING_STEPS: u64 = 64;

/// At most what the search for one game's winning moves takes and finds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bound {
    pub steps: u64,
    pub moves: u64,
}

impl Bound {
    /// For a game whose options all have different values.
    pub const ONE_MOVE: Self = Self { steps: 1, moves: 1 };

    pub fn plus(self, other: Self) -> Self {
        Self {
            steps: self.steps.saturating_add(other.steps),
            moves: self.moves.saturating_add(other.moves),
        }
    }
}

/// The steps that one query may still take. They are counted and not timed, so replicas agree.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    limit: u64,
    spent: u64,
}

impl Work {
    pub fn new(limit: u64) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn limit(self) -> u64 {
        self.limit
    }

    /// Call it before the work is done.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Refusal> {
        self.spent = self.spent.saturating_add(steps);
        match self.spent <= self.limit {
            true => Ok(()),
            false => Err(self.exceeded()),
        }
    }

    #[cold]
    fn exceeded(self) -> Refusal {
        let Self { limit, spent } = self;
        Refusal::over_limit(format!(
            "the query needs {spent} steps or more and the limit is {limit} (--max-work)"
        ))
    }
}

pub struct Wins<'a> {
    pub work: Work,
    pub count: u64,
    /// How many more moves are to be listed.
    pub room: u64,
    /// The index of the game of a sum that is being searched.
    pub game: u32,
    list: &'a mut dyn FnMut(u32, Action),
}

impl<'a> Wins<'a> {
    pub fn new(work: Work, most: u32, list: &'a mut dyn FnMut(u32, Action)) -> Self {
        Self {
            work,
            count: 0,
            room: most.into(),
            game: 0,
            list,
        }
    }

    /// Runs another game's search, and lists its moves as `translate` turns them.
    pub fn translating<T>(
        &mut self,
        translate: impl Fn(Action) -> Action,
        search: impl FnOnce(&mut Wins) -> T,
    ) -> T {
        let mut inner = Wins {
            list: &mut |game, action| (self.list)(game, translate(action)),
            ..*self
        };
        let result = search(&mut inner);
        (self.work, self.count, self.room) = (inner.work, inner.count, inner.room);
        result
    }

    /// Counts a move, and lists it if there is room.
    pub fn found(&mut self, action: Action) -> Result<(), Refusal> {
        self.count(1).and_then(|()| self.list(action))
    }

    pub fn count(&mut self, moves: u128) -> Result<(), Refusal> {
        let count = u64::try_from(moves.saturating_add(self.count.into()));
        self.count = count.map_err(|_| {
            Refusal::over_limit("the count of winning moves does not fit in 64 bits")
        })?;
        Ok(())
    }

    /// Lists a move that has been counted, if there is room.
    pub fn list(&mut self, action: Action) -> Result<(), Refusal> {
        if self.room > 0 {
            self.work.spend(LISTING_STEPS)?;
            self.room -= 1;
            (self.list)(self.game, action);
        }
        Ok(())
    }
}
