//! `completions`.

use crate::{Example, Format};
use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};

use crate::cli::args::{Arguments, Results};
use crate::cli::failure::Result;
use crate::cli::output::Output;

pub fn completions(shell: clap_complete::Shell) -> Result {
    let (mut script, mut output) = (Vec::new(), Output::open(&Results::default())?);
    // A command has its flags only once it is built.
    let mut command = Arguments::command();
    command.build();
    let mut command = command.mut_subcommands(|command| command.mut_args(with_values));
    clap_complete::generate(shell, &mut command, "polycover", &mut script);
    output.write(script)?;
    output.flush()
}

/// Some flags have parsers of their own, with better messages, so `clap` has to be told their values.
fn with_values(arg: Arg) -> Arg {
    let values = match arg.get_id().as_str() {
        "example" | "name" => Example::ALL.iter().map(Example::name).collect(),
        "format" => Format::NAMED.map(|named| named.1).into(),
        "lattice" => vec!["square", "cube", "hex", "triangle", "sphere"],
        "to" => vec!["dlx", "lp", "cnf", "xmpuzzle"],
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(values))
}
