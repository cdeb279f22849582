use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

/// A Python value that knows its place, such as `queries[3].digits_duel.n`, for errors.
pub struct Value<'py> {
    value: Bound<'py, PyAny>,
    place: String,
}

impl<'py> Value<'py> {
    pub fn new(value: Bound<'py, PyAny>, place: String) -> Self {
        Self { value, place }
    }

    pub fn is_not(&self, expected: &str) -> PyErr {
        let found = self
            .value
            .repr()
            .map(|text| text.to_string())
            .unwrap_or_default();
        let message = format!("{} is {found:.60} and must be {expected}", self.place);
        match self.value.hasattr("__float__") {
            Ok(false)
                if !self.value.is_instance_of::<PyDict>()
                    && !self.value.is_instance_of::<PyString>() =>
            {
                PyTypeError::new_err(message)
            }
            _ => PyValueError::new_err(message),
        }
    }

    pub fn number(&self) -> PyResult<u64> {
        let number = self
            .value
            .extract()
            .ok()
            .filter(|_| !self.value.is_instance_of::<PyBool>());
        number.ok_or_else(|| self.is_not("an integer from 0 to 2**64 - 1"))
    }

    pub fn text(&self) -> PyResult<String> {
        self.value.extract().map_err(|_| self.is_not("a string"))
    }

    pub fn list<T>(&self, read: impl Fn(&Self) -> PyResult<T>) -> PyResult<Vec<T>> {
        let items = self.value.try_iter().map_err(|_| self.is_not("a list"))?;
        let read = |(index, item): (usize, PyResult<_>)| {
            read(&Self::new(item?, format!("{}[{index}]", self.place)))
        };
        items.enumerate().map(read).collect()
    }

    /// The entries of a dict with no other keys. One that is `None` counts as absent.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> PyResult<[Option<Self>; N]> {
        let dict = self
            .value
            .cast::<PyDict>()
            .map_err(|_| self.is_not("a dict"))?;
        let mut fields = [const { None }; N];
        for (key, value) in dict {
            let key = key.to_string();
            let Some(index) = keys.iter().position(|&known| known == key) else {
                let (place, keys) = (&self.place, keys.join(", "));
                return Err(PyValueError::new_err(format!(
                    "{place} has the key {key:?}, and takes only {keys}"
                )));
            };
            fields[index] =
                (!value.is_none()).then(|| Self::new(value, format!("{}.{key}", self.place)));
        }
        Ok(fields)
    }

    /// For a field that cannot be left out.
    pub fn required(&self, field: Option<Self>, key: &str) -> PyResult<Self> {
        field.ok_or_else(|| PyValueError::new_err(format!("{} has no {key}", self.place)))
    }

    /// A dict of exactly these numbers.
    pub fn numbers<const N: usize>(&self, keys: [&str; N]) -> PyResult<[u64; N]> {
        let mut numbers = [0; N];
        for ((field, key), number) in self.fields(keys)?.into_iter().zip(keys).zip(&mut numbers) {
            *number = self.required(field, key)?.number()?;
        }
        Ok(numbers)
    }

    /// Reads the one of `arms` that is set.
    pub fn one_of<T, const N: usize>(&self, arms: [(Option<Self>, Reader<T>); N]) -> PyResult<T> {
        let mut set = arms
            .into_iter()
            .filter_map(|(value, read)| Some((value?, read)));
        match (set.next(), set.next()) {
            (Some((value, read)), None) => read(&value),
            _ => Err(self.is_not("a dict that sets exactly one kind")),
        }
    }
}

pub type Reader<T> = fn(&Value) -> PyResult<T>;
