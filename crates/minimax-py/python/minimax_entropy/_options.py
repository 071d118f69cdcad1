"""The serialisation of options for the native module."""

import json
from typing import Any

import numpy as np


def serialize_options(**options: Any) -> str:
    """Serialises the `options` that are not None as a JSON object.

    Raises `TypeError` for a value that JSON cannot represent, and `ValueError` for NaN or infinity.
    """
    options = {name: value for name, value in options.items() if value is not None}
    try:
        return _ENCODER.encode(options)
    except (TypeError, ValueError):
        # The encoder does not report the key, so each option is encoded separately.
        for name, value in options.items():
            _validate_option(name, value)
        raise


def _validate_option(name: str, value: Any) -> None:
    try:
        _ENCODER.encode(value)
    except TypeError as error:
        raise TypeError(f"`{name}` has an invalid value: {error}") from None
    except ValueError:
        raise ValueError(f"`{name}` is {value!r}, but must be finite") from None


def _convert_numpy_value(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{value!r} is not a number, a string or a list")


_ENCODER = json.JSONEncoder(default=_convert_numpy_value, allow_nan=False)
