//! `fill`.

use std::io::{self, IsTerminal};

use polycover::Fill;

use crate::args;
use crate::failure::{Result, say};
use crate::limits::Limits;
use crate::output::{Output, check_paths, colour_columns, draw, push_array, push_cells, write_svg};
use crate::problem::Source;

/// A picture of more characters than this is shown only on request.
const SCREENFUL: usize = 6000;

pub fn fill(args: &args::Fill) -> Result {
    check_paths(Some(&args.file), &[&args.results.output, &args.drawing.svg])?;
    let limits = Limits::enforce(&args.means);
    let filling = Source::read(&args.file)?.parse(Fill::parse)?.flip(args.flip).loose(args.loose).solve();
    limits.release();
    if args.means.verbose || io::stderr().is_terminal() && !args.results.json {
        let picture = filling.picture();
        if args.means.verbose || picture.to_string().len() <= SCREENFUL {
            say(draw(&picture, colour_columns(&io::stderr())));
        }
    }
    let mut record = filling.filled().to_string();
    if args.results.json {
        record = format!("{{\"filled\": {record}, \"matches\": ");
        push_array(&mut record, filling.matches(), |json, found| {
            for (key, cells) in [
                ("{\"hole\": ", &found.hole),
                (", \"piece\": ", &found.piece),
                (", \"placed\": ", &found.placed),
            ] {
                json.push_str(key);
                push_cells(json, cells, 2);
            }
            json.push('}');
        });
        record.push('}');
    }
    let mut output = Output::open(&args.results)?;
    output.write(record + "\n")?;
    output.flush()?;
    args.drawing.svg.as_ref().map_or(Ok(()), |path| write_svg(path, &[filling.picture()]))
}
