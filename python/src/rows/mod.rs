//! Arrays and answers as plain Python values, shaped as the proto's messages are.

mod answer;
mod query;
mod value;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::value::Value;

/// Built and read one at a time from Python, so that other threads and Ctrl-C get their turns.
#[pyclass(frozen, module = "grundy._native")]
pub struct Query(pub grundy::Query);

#[pymethods]
impl Query {
    /// `name` stands for the value in errors.
    #[new]
    fn new(value: Bound<PyAny>, name: String) -> PyResult<Self> {
        query::read(Value::new(value, name)).map(Self)
    }
}

#[pyclass(module = "grundy._native")]
pub struct Answers(std::vec::IntoIter<grundy::Answer>);

impl Answers {
    pub fn new(answers: Vec<grundy::Answer>) -> Self {
        Self(answers.into_iter())
    }
}

#[pymethods]
impl Answers {
    fn take<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let answer = self
            .0
            .next()
            .ok_or_else(|| pyo3::exceptions::PyIndexError::new_err(()))?;
        answer::write(py, &answer)
    }
}
