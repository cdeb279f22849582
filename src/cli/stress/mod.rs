mod cases;
mod program;
mod shrink;
mod trial;

use std::ffi::OsString;

use clap::Args;

use self::program::Program;
use self::trial::Trial;
use super::judge::{Case, Problem};
use super::progress::Progress;
use super::signals::Signals;
use super::{Failure, print};

/// Well within each judge's limit on the cases of one input.
const MOST_CASES: usize = 100;
/// How many runs shrinking may take. One that times out counts as a quarter of them.
const SHRINKING_RUNS: u32 = 1200;

#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy stress digits-duel -- ./solution
  grundy stress rectoggle --single --seed 7 -- python3 solution.py

The program reads what `grundy sample --format judge` writes, and prints what `grundy solve` does.")]
pub struct Stress {
    /// Which problem the program solves
    problem: Problem,

    /// Repeats an earlier run [default: at random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Give each run of the program one case, and try fewer
    #[arg(long)]
    single: bool,

    /// How long one run of the program may take
    #[arg(long, value_name = "TIME", default_value = "10s")]
    timeout: humantime::Duration,

    /// The program and its arguments. No shell reads them
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Stress {
    pub fn run(self) -> Result<(), Failure> {
        let cannot = |error| Failure::Usage(format!("cannot start: {error}"));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime.map_err(cannot)?.block_on(async {
            // The program has a process group of its own, which Ctrl-C does not reach.
            let mut signals = Signals::listen().map_err(cannot)?;
            tokio::select! {
                result = self.stress() => result,
                _ = signals.next() => Err(Failure::Interrupted),
            }
        })
    }

    async fn stress(self) -> Result<(), Failure> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        let (effort, most) = if self.single {
            (5, 1)
        } else {
            (40, MOST_CASES)
        };
        let all =
            cases::all(self.problem, seed, effort).map_err(|bad| Failure::Usage(bad.message))?;
        let program = Program {
            command: self.command,
            timeout: *self.timeout,
        };
        let progress = Progress::counting("testing", all.len() as u64);
        let (mut done, mut runs) = (0, 0);
        while done < all.len() {
            let cases = &all[done..all.len().min(done + (3 * done).clamp(1, most))];
            let trial = Trial::run(&program, self.problem, cases.to_vec()).await?;
            (done, runs) = (done + cases.len(), runs + 1);
            progress.set(done as u64);
            if let Some(fault) = trial.fault() {
                drop(progress);
                print(smallest(&program, self.problem, trial).await?.report())?;
                return Err(Failure::Wrong(format!(
                    "{fault} in run {runs}; repeat it with --seed {seed}"
                )));
            }
        }
        drop(progress);
        print(format!(
            "No difference in {done} cases over {runs} runs, with --seed {seed}.\n"
        ))
    }
}

/// The smallest input that is found to fail in the same way.
async fn smallest(
    program: &Program,
    problem: Problem,
    mut failed: Trial,
) -> Result<Trial, Failure> {
    let progress = Progress::counting("shrinking", SHRINKING_RUNS.into());
    let mut runs = 0;
    'smaller: loop {
        let alone = failed.first_wrong().filter(|_| failed.cases.len() > 1);
        let alone = alone.map(|case: &Case| vec![case.clone()]);
        for cases in alone.into_iter().chain(shrink::candidates(&failed.cases)) {
            if runs >= SHRINKING_RUNS {
                break;
            }
            let trial = Trial::run(program, problem, cases).await?;
            runs += if trial.has_timed_out() {
                SHRINKING_RUNS / 4
            } else {
                1
            };
            progress.set(runs.into());
            if trial.fault() == failed.fault() {
                failed = trial;
                continue 'smaller;
            }
        }
        return Ok(failed);
    }
}
