use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::input::{Text, error_at};
use super::progress::Progress;
use super::{Failure, local, print, rule};
use crate::rules::Period;
use crate::rules::catalog::Catalog;
use crate::table::format::{self, Section};
use crate::{Table, TableError};

#[derive(Subcommand)]
pub enum Tables {
    /// Write a table file, replacing any old one in one step
    #[command(after_help = "Example:\n  grundy tables generate --output big.tbl --max-n 100000000")]
    Generate {
        /// Where to write it
        #[arg(long, short, value_name = "FILE", default_value = local::DEFAULT_TABLE)]
        output: PathBuf,

        /// The largest Digits Duel n to store, at a byte each, up to 1000000000
        #[arg(long, value_name = "N", default_value_t = Table::DEFAULT_MAX_N)]
        max_n: u64,

        /// The rules to tabulate, as lines of RULE N or @FILE NxN [default: those of the build]
        #[arg(long, value_name = "FILE")]
        catalog: Option<PathBuf>,
    },
    /// Check a table's structure and checksum, and describe it
    #[command(after_help = "Example:\n  grundy tables info big.tbl")]
    Info(Chosen),
    /// Recompute every entry of a table, by other methods than the generator's
    #[command(after_help = "Example:\n  grundy tables verify big.tbl")]
    Verify(Chosen),
}

#[derive(Args)]
pub struct Chosen {
    /// The table file [default: the one that `grundy serve` would use]
    #[arg(env = "GRUNDY_TABLES")]
    file: Option<PathBuf>,
}

impl Tables {
    pub fn run(self) -> Result<(), Failure> {
        let report = match self {
            Self::Generate {
                output,
                max_n,
                catalog,
            } => {
                let embedded = Table::embedded();
                let own = catalog.map(|path| tabulate(&path, &output)).transpose()?;
                let [rules, games] = match &own {
                    Some(sections) => sections.each_ref().map(Vec::as_slice),
                    None => [Section::Rules, Section::Games].map(|it| embedded.section(it)),
                };
                let optional = [
                    (Section::Rules, rules),
                    (Section::Logs, embedded.section(Section::Logs)),
                    (Section::Games, games),
                ];
                let progress = Progress::counting("generating", max_n.saturating_add(1));
                Table::generate_with(&output, max_n, &optional, |done| progress.set(done))?;
                describe(&Table::open(output)?)
            }
            Self::Info(chosen) => describe(&local::open(chosen.file.as_deref())?),
            Self::Verify(chosen) => {
                let table = local::open(chosen.file.as_deref())?;
                let progress = Progress::counting("verifying", table.max_n() + 1);
                table.verify(|done| progress.set(done))?;
                describe(&table) + "verified: every entry is right\n"
            }
        };
        print(report)
    }
}

/// The sections of rules and of games.
fn tabulate(path: &Path, output: &Path) -> Result<[Vec<u8>; 2], Failure> {
    let (mut text, _) = Text::open(Some(path))?;
    let lines = text.rest(1 << 20)?;
    let at_line = |(line, fault)| error_at(&text.name, line, fault);
    let beside = |file: &str| {
        rule::read_file(&path.with_file_name(file)).map_err(|failure| failure.to_string())
    };
    let catalog = Catalog::parse(&lines, beside).map_err(at_line)?;
    let progress = Progress::counting("tabulating", catalog.len());
    let games = catalog.games(|more| progress.add(more)).map_err(at_line)?;
    let rules = catalog.rules(|more| progress.add(more));
    Ok([rules.map_err(|_| TableError::out_of_memory(output))?, games])
}

fn describe(table: &Table) -> String {
    let rules = table.rules().map(|(rule, values)| match values.period {
        Some(Period { start, length }) => {
            format!("rule:     {rule}, any size: period {length} from {start}\n")
        }
        None => format!("rule:     {rule}, sizes up to {}\n", values.reach()),
    });
    let games = table.games().map(|game| {
        let (program, sizes) = (game.program, game.program.sizes(game.bounds));
        format!(
            "game:     {}({}), up to {sizes}\n",
            program.name,
            program.parameters.join(", ")
        )
    });
    format!(
        "table:    {}\nformat:   {}\nmax n:    {}\nchecksum: {}\n",
        table.source(),
        format::VERSION,
        table.max_n(),
        table.checksum()
    ) + &rules.chain(games).collect::<String>()
}
