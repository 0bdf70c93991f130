//! The extension module behind `import overhang`. It uses only the library's public names, and `python/overhang` has its stubs.

mod arrays;
mod calls;
mod exports;
mod keywords;
mod pictures;
mod planet;
mod recipe;
mod sprites;

use pyo3::prelude::*;

/// The adapter's name, graphics API and driver.
#[pyfunction]
fn adapter(py: Python) -> PyResult<String> {
    calls::run(py, || Ok(calls::gpu()?.description()))
}

/// Whether this process is a fork of one that had used Overhang.
#[pyfunction]
fn is_forked() -> bool {
    calls::is_forked()
}

/// A driver may crash if the program ends in the middle of its work.
#[pyfunction]
fn finish(py: Python) {
    if !calls::is_forked() {
        py.detach(|| {
            calls::stop_all();
            pictures::release();
        });
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let py = module.py();
    let logger =
        pyo3_log::Logger::new(py, pyo3_log::Caching::Loggers)?.filter(log::LevelFilter::Off);
    // It fails only if this module is imported a second time.
    _ = logger.filter_target("overhang".to_owned(), log::LevelFilter::Info).install();
    py.import("atexit")?.call_method1("register", (wrap_pyfunction!(finish, module)?,))?;

    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<planet::PyPlanet>()?;
    module.add_function(wrap_pyfunction!(adapter, module)?)?;
    module.add_function(wrap_pyfunction!(is_forked, module)?)?;
    module.add_function(wrap_pyfunction!(sprites::displace_sprite, module)?)?;
    module.add_function(wrap_pyfunction!(sprites::displace_sprite_file, module)?)
}
