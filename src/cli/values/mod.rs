mod plot;

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::progress::Progress;
use super::{Failure, print};
use crate::games::coins::Axis;
use crate::games::digits_duel::Duel;
use crate::games::{Position, Work};
use crate::meter::Meter;
use crate::nimber::Arithmetic;
use crate::rules::{LARGEST_SIZE, Period, Rule, generate};

/// A short run still computes this far, to find a period that it would not show.
const LEAST_COMPUTED: u64 = 4095;

#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy values kayles --to 100
  grundy values take:1,3,4 --to 20
  grundy values 0.6 --to 100000 --plot officers.svg > /dev/null")]
pub struct Values {
    /// take:SET, run:SET, an octal code such as 0.77, or a name such as kayles or mock-turtles
    rule: Rule,

    /// The last size, up to 1000000000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=LARGEST_SIZE))]
    to: u64,

    /// Also draw the values, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Values {
    pub fn run(self) -> Result<(), Failure> {
        let value = self.sequence()?;
        if let Some(path) = &self.plot {
            std::fs::write(path, plot::svg(&self.rule.to_string(), self.to, &value))
                .map_err(Failure::Output)?;
        }
        let (mut digits, mut out) = (itoa::Buffer::new(), Vec::new());
        for size in 0..=self.to {
            out.extend_from_slice(digits.format(value(size)).as_bytes());
            out.push(b'\n');
            if out.len() >= 64 << 10 || size == self.to {
                print(&out)?;
                out.clear();
            }
        }
        Ok(())
    }

    fn sequence(&self) -> Result<Box<dyn Fn(u64) -> u64>, Failure> {
        match self.rule {
            Rule::Nim => return Ok(Box::new(|size| size)),
            Rule::DigitsDuel => return Ok(Box::new(|n| Duel(n).value(Arithmetic::embedded()))),
            Rule::Named(_) | Rule::Ruler(_) => {
                let work = &mut Work::new(*Arithmetic::embedded(), Meter::new(0, None));
                let axis = Axis::new(work, self.rule.clone(), self.to);
                let axis = axis.map_err(|refusal| Failure::Usage(refusal.message))?;
                return Ok(Box::new(move |coin| axis.value(coin)));
            }
            _ => {}
        }
        let progress = Progress::counting("computing", self.to + 1);
        let values = generate(&self.rule, self.to.max(LEAST_COMPUTED), |done| {
            progress.set(done)
        });
        drop(progress);
        let values =
            values.map_err(|halt| Failure::Usage(format!("cannot compute the values: {halt}")))?;
        if let Some(Period { start, length }) = values.period {
            let _ = writeln!(
                std::io::stderr(),
                "{}: period {length} from {start}",
                self.rule
            );
        }
        match values.reach() {
            reach if reach < self.to => Err(Failure::Usage(format!(
                "the values outgrow 16 bits at size {reach}"
            ))),
            _ => Ok(Box::new(move |size| values.get(size))),
        }
    }
}
