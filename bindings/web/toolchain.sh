# Sourced from this folder. It puts a Rust that can compile to WebAssembly on PATH: the usual one, with the target added
# by rustup, or failing that one from conda-forge, which is kept in the project's `target`.
target=wasm32-unknown-unknown
conda_rust=$PWD/../../target/conda-rust

if [ -d "$(rustc --print target-libdir --target $target)" ]; then
    :
elif [ -x "$conda_rust/bin/cargo" ]; then
    PATH=$conda_rust/bin:$PATH
elif ! timeout 120 rustup target add $target; then
    command -v micromamba >/dev/null || { echo "install Rust's target $target, and try again" >&2; exit 1; }
    micromamba create --quiet --yes --prefix "$conda_rust" --channel conda-forge 'rust>=1.95' rust-std-$target
    PATH=$conda_rust/bin:$PATH
fi
