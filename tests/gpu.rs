//! The strategy `gpu` from outside.

use crate::shell::Shell;

const COUNT: &str = "polycover count --board 5x18 --pieces one-sided-pentominoes --strategy gpu";

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_it_says_how_to_get_it() {
    Shell::new().fails(COUNT, 2, "--features gpu");
}

#[cfg(feature = "gpu")]
#[test]
fn it_names_its_device_and_counts_there() {
    let (status, printed, said) = Shell::new().run(&format!("{COUNT} --distinct --verbose"));
    assert_eq!((status, printed.trim()), (0, "686628"), "{said}");
    assert!(said.contains("device: ") && said.contains("the device searches"), "{said}");
}

#[cfg(feature = "gpu")]
#[test]
fn without_a_device_it_says_what_to_do() {
    Shell::new().fails(&format!("WGPU_BACKEND=gl {COUNT}"), 2, "found no device; install");
}
