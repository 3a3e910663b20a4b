//! Reading the values of flags.

use std::ffi::OsStr;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::{Rule, Solver, Strategy};
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

/// A positive number times its unit's value.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let (_, unit) = units.iter().find(|unit| unit.0.eq_ignore_ascii_case(&text[number.len()..]))?;
    number.trim().parse::<f64>().ok().map(|number| number * unit).filter(|&value| value > 0.0)
}

pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        quantity(text, &[("", 1.0), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0)]);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a time such as 30, 1.5s, 10m or 2h")
}

pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let units = [("K", 10), ("M", 20), ("G", 30), ("T", 40)].map(|(unit, power)| (unit, 2f64.powi(power)));
    let bytes = quantity(text.trim_end_matches(['B', 'b']).trim_end_matches('i'), &units);
    bytes.map(|bytes| bytes as u64).ok_or("give a size with its unit, such as 512M or 4G")
}

/// A bare 1 could mean 1% or all, so it is refused.
pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.trim().parse().ok().filter(|&share| share < 1.0),
    };
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0% to 100%, such as 1% or 0.01")
}

/// A strategy, perhaps with a branching rule.
#[derive(Clone)]
pub struct Method(Strategy, Option<Rule>);

impl Method {
    pub fn apply(&self, solver: Solver) -> Solver {
        self.1.iter().cloned().fold(solver, Solver::rule).strategy(self.0)
    }
}

impl From<Strategy> for Method {
    fn from(strategy: Strategy) -> Self {
        Self(strategy, None)
    }
}

impl FromStr for Method {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        match name.split_once(':') {
            Some((strategy, rule)) => Ok(Self(strategy.parse()?, Some(rule.parse()?))),
            None => name.parse::<Strategy>().map(Self::from),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)?;
        self.1.iter().try_for_each(|rule| write!(f, ":{}", rule.name()))
    }
}

/// Reads a [`Method`], and lists the names for help and completions.
#[derive(Clone)]
pub struct MethodParser;

impl TypedValueParser for MethodParser {
    type Value = Method;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Method, clap::Error> {
        StringValueParser::new().try_map(|name| name.parse::<Method>()).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let plain = Strategy::ALL.iter().copied().map(Method::from);
        let all = plain.chain(Rule::built_in().map(|rule| Method(Strategy::Sparse, Some(rule))));
        Some(Box::new(all.map(|method| PossibleValue::new(method.to_string()))))
    }
}

/// Another solver.
#[derive(Clone)]
pub struct Peer {
    pub name: String,
    pub command: String,
}

impl FromStr for Peer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=').map(|(name, command)| (name.trim(), command.trim())) {
            Some((name, command)) if !name.is_empty() && !command.is_empty() => {
                Ok(Self { name: name.into(), command: command.into() })
            }
            _ => Err("give a name and a command, such as 'knuth=./dlx1'"),
        }
    }
}
