//! The package's exceptions. Python defines them, so that they have types and can be pickled.

use pyo3::import_exception;

import_exception!(scarpia._errors, Error);
import_exception!(scarpia._errors, CompileError);
import_exception!(scarpia._errors, PlanError);
import_exception!(scarpia._errors, EvaluationError);
import_exception!(scarpia._errors, UnknownValueError);
