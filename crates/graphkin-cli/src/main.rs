//! The `graphkin` command: argument parsing and printing over the library.

mod align;
mod ask;
mod compare;
mod console;
mod dynamic;
mod embed;
mod eval;
mod info;
mod inputs;
mod plot;
mod update;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use graphkin::io::Output;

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
    Info(info::Arguments),
    /// Print a script that completes commands in a shell
    #[command(
        after_help = "Example:\n  graphkin completions bash > ~/.local/share/bash-completion/completions/graphkin"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn run(arguments: Arguments, console: &Console) -> Result<()> {
    let interrupted = console.clone();
    ctrlc::set_handler(move || {
        graphkin::graph::discard_drafts();
        interrupted.say("\ninterrupted");
        std::process::exit(130);
    })?;
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build_global()?;
    match arguments.command {
        Command::Embed(command) => command.run(arguments.seed, console),
        Command::Eval(command) => command.run(arguments.seed, console),
        Command::Split(command) => command.run(arguments.seed, console),
        Command::Plot(command) => command.run(arguments.seed, console),
        Command::EmbedDynamic(command) => command.run(arguments.seed, console),
        Command::Update(command) => command.run(arguments.seed, console),
        Command::EvalDynamic(command) => command.run(arguments.seed, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "graphkin", &mut script);
            Ok(Output::new("-", &[])?.write(|sink| sink.write_all(&script))?)
        }
        Command::Info(command) => command.run(arguments.seed, console),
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
