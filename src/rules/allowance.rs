use crate::meter::{Halt, Meter};

/// The steps that one stage of a generator may take. Running out is no error: the values end there.
pub struct Allowance<'a, 'm> {
    pub meter: &'a mut Meter<'m>,
    pub most: u64,
    pub spent: u64,
}

impl Allowance<'_, '_> {
    #[inline(always)]
    pub fn is_left(&self) -> bool {
        self.spent <= self.most
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.spent += steps;
        self.meter.tick(steps)
    }
}
