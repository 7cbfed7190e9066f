"""scikit-learn's logistic regression, in all its releases."""

from typing import Any

from sklearn.linear_model import LogisticRegression


def logistic_regression(looseness: float, **options: Any) -> Any:
    """`looseness` is the inverse of the penalty's strength: `C`, which scikit-learn 1.10 replaced by `alpha`."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**({"alpha": 1 / looseness} if has_alpha else {"C": looseness}), **options)
