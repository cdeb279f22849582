//! The environment variables that stand for flags.

use std::collections::HashSet;

use clap::{Arg, Command, CommandFactory};

/// Shells and container files often set a variable to nothing when they mean to leave it unset.
pub fn ignoring_empty(command: Command) -> Command {
    let ignore = |arg: Arg| match arg.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    };
    command.mut_args(ignore).mut_subcommands(ignoring_empty)
}

/// Those that look like ours, but that no command reads.
pub fn unknown() -> Vec<String> {
    let names = std::env::vars_os().filter(|(_, value)| !value.is_empty());
    let names = names.filter_map(|(name, _)| name.into_string().ok());
    let mut names: Vec<_> = names
        .filter(|name| name.starts_with("GRUNDY_") && !is_injected(name))
        .collect();
    if !names.is_empty() {
        // The build reads this one.
        let mut known = HashSet::from(["GRUNDY_TABLE_MAX_N".to_owned()]);
        collect(&super::Cli::command(), &mut known);
        names.retain(|name| !known.contains(name));
    }
    names
}

fn collect(command: &Command, known: &mut HashSet<String>) {
    let names = command.get_arguments().filter_map(Arg::get_env);
    known.extend(names.map(|name| name.to_string_lossy().into_owned()));
    (command.get_subcommands()).for_each(|command| collect(command, known));
}

/// Kubernetes sets these for each service whose name starts with `grundy`.
fn is_injected(name: &str) -> bool {
    name.ends_with("_SERVICE_HOST") || name.split('_').any(|word| word == "PORT")
}
