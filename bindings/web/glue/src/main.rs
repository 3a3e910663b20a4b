//! Writes the engine as the page has it, gzipped, and the JavaScript that loads it: `glue ENGINE.wasm FOLDER`. It saves installing
//! wasm-bindgen's command.

mod order;
mod traps;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, engine, folder] = <[String; 3]>::try_from(Vec::from_iter(std::env::args()))
        .map_err(|_| "usage: glue ENGINE.wasm FOLDER")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(engine).web(true)?.typescript(true).generate(&folder)?;

    let path = format!("{folder}/{}_bg.wasm", bindgen.stem()?);
    let mut module = walrus::Module::from_file(&path)?;
    traps::shorten(&mut module);
    let wasm = module.emit_wasm();
    let mut config = walrus::ModuleConfig::new();
    config.generate_name_section(false).generate_producers_section(false);
    let code = order::code(&wasm).ok_or("the engine has no code")?.to_vec();
    config.function_order(move |module, functions| order::arrange(&code, module, functions));
    let wasm = config.parse(&wasm)?.emit_wasm();

    // The page unpacks it, so it is small whether or not the server compresses.
    let options = zopfli::Options { iteration_count: 3.try_into()?, ..Default::default() };
    let packed = std::fs::File::create(format!("{folder}/engine.bin"))?;
    Ok(zopfli::compress(options, zopfli::Format::Gzip, &wasm[..], packed)?)
}
