//! `examples`.

use crate::Example;

use crate::cli::args;
use crate::cli::failure::Result;
use crate::cli::output::Output;

pub fn examples(args: &args::Examples) -> Result {
    let mut output = Output::open(&args::Results::default())?;
    match &args.name {
        Some(name) => output.write(Example::find(name)?.text())?,
        None => {
            for example in Example::ALL {
                output.write(format!("{:19}{}\n", example.name(), example.summary()))?;
            }
        }
    }
    output.finish()
}
