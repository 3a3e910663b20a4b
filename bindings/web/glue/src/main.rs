//! Writes the JavaScript that loads the engine: `glue ENGINE.wasm FOLDER`. It saves installing wasm-bindgen's command.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, engine, folder] = <[String; 3]>::try_from(Vec::from_iter(std::env::args()))
        .map_err(|_| "usage: glue ENGINE.wasm FOLDER")?;
    Ok(wasm_bindgen_cli_support::Bindgen::new()
        .input_path(engine)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?)
}
