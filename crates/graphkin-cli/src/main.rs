//! The `graphkin` command: argument parsing and printing over the library.

mod align;
mod ask;
mod compare;
mod console;
mod dynamic;
mod embed;
mod eval;
mod inputs;
mod plot;
mod update;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use console::Console;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Network alignment and embedding: which node here is which node there, and what vector describes it.
#[derive(Parser)]
#[command(name = "graphkin", version, propagate_version = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The seed for every random choice
    #[arg(long, global = true, default_value_t = graphkin::graph::DEFAULT_SEED, help_heading = "General")]
    seed: u64,
    /// How many threads to use; the result is the same for any number [default: all cores]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "General")]
    threads: Option<u16>,
    /// Print no notes or progress bars
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Align(align::Arguments),
    Ask(ask::Arguments),
    Compare(compare::Arguments),
    Embed(embed::Arguments),
    EmbedDynamic(dynamic::Embed),
    Update(update::Arguments),
    Eval(eval::Arguments),
    EvalDynamic(dynamic::Eval),
    Split(eval::Split),
    Plot(plot::Arguments),
}

fn run(arguments: Arguments, console: &Console) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build_global()?;
    match arguments.command {
        Command::Embed(command) => command.run(arguments.seed, console),
        Command::Eval(command) => command.run(arguments.seed, console),
        Command::Split(command) => command.run(arguments.seed, console),
        Command::Plot(command) => command.run(arguments.seed, console),
        Command::EmbedDynamic(command) => command.run(arguments.seed, console),
        Command::Update(command) => command.run(arguments.seed, console),
        Command::EvalDynamic(command) => command.run(arguments.seed, console),
        Command::Align(command) => command.run(arguments.seed, console),
        Command::Compare(command) => command.run(arguments.seed, console),
        Command::Ask(command) => command.run(arguments.seed, console),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.quiet);
    match run(arguments, &console) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever closed the pipe has all that they want.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &graphkin::io::Error| error.kind == Some(ErrorKind::BrokenPipe)) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            console.say(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
