from collections.abc import Callable, Sequence
from functools import singledispatch

import numpy as np

from cart_lit.learn.class_criteria import ClassCriterion, CrossEntropy, Gini, Misclassification
from cart_lit.learn.criteria import Region, SingleOutput
from cart_lit.learn.regression_criteria import (
    AbsoluteError,
    NumberCriterion,
    Poisson,
    Quantile,
    SquaredError,
)
from cart_lit.model.schema import Schema
from cart_lit.wording.phrasing import format_name

Digits = Callable[[float], str]


def format_digits(value: float) -> str:
    text = f"{value:.6g}"
    return rf"\text{{{text}}}" if "e" in text else text


def join_first_few(terms: list[str], between: str) -> str:
    return between.join(terms if len(terms) <= 6 else [*terms[:5], r"\dots"])


def format_proportions(region: Region, digits: Digits) -> list[str]:
    """Each p̂_mk: a fraction if the counts are whole, and otherwise a decimal."""
    assert region.proportions is not None
    counts = region.proportions * region.weight
    are_whole = abs(counts - counts.round()).max() < 1e-9 * min(1, region.weight)
    if are_whole and region.weight < 1e6:
        return [rf"\tfrac{{{count:.0f}}}{{{region.weight:.0f}}}" for count in counts]
    return list(map(digits, region.proportions))


def format_present_proportions(region: Region, digits: Digits) -> list[str]:
    assert region.proportions is not None
    return [
        text for text, p in zip(format_proportions(region, digits), region.proportions) if p > 0
    ]


def write_cost(children: Sequence[Region], cost: float, digits: Digits = format_digits) -> str:
    total = sum(child.weight for child in children)
    terms = [
        rf"\tfrac{{{child.weight:.6g}}}{{{total:.6g}}} \times {digits(child.impurity)}"
        for child in children
    ]
    return f"{join_first_few(terms, ' + ')} = {digits(cost)}"


@singledispatch
def define_impurity(criterion: SingleOutput, schema: Schema) -> list[tuple[str, ...]]:
    """Sentences that say what Q is: each a template, and then what fills it."""
    return [("Q is their total {} over their weight.", criterion.name)]


@define_impurity.register
def _define_classes(criterion: ClassCriterion, schema: Schema) -> list[tuple[str, ...]]:
    listed = ", ".join(map(format_name, schema.classes[:12])) + ", …" * (
        len(schema.classes) > 12
    )
    sentences: list[tuple[str, ...]] = [
        ("The classes are {}, and Q is {}.", listed, criterion.name)
    ]
    if criterion.loss is not None:
        sentences.append(("Each class is weighted by the total loss of mistaking it.",))
    return sentences


@define_impurity.register
def _define_squares(criterion: SquaredError, schema: Schema) -> list[tuple[str, ...]]:
    return [("Q is their sum of squared errors over their weight.",)]


@define_impurity.register
def _define_poisson(criterion: Poisson, schema: Schema) -> list[tuple[str, ...]]:
    meaning = "Q is half their Poisson deviance over their weight."
    return [(meaning,), ("A split must leave an event on each side.",)]


@define_impurity.register
def _define_quantile(criterion: Quantile, schema: Schema) -> list[tuple[str, ...]]:
    if isinstance(criterion, AbsoluteError):
        return [("Q is their sum of absolute errors over their weight.",)]
    meaning = "Q is their total pinball loss at the quantile {}, over their weight."
    return [(meaning, f"{criterion.quantile:g}")]


def write_value(region: Region, node: int) -> str:
    """The node's value, as an equation in TeX."""
    if region.mean is None:
        shares = join_first_few(format_proportions(region, format_digits), ", ")
        return rf"\hat p_{{{node}}} = \left({shares}\right)"
    # With a large offset it gets more digits, or the children would all look alike.
    places = 12 if region.mean**2 > 1e6 * region.impurity else 6
    return rf"\hat c_{{{node}}} = \text{{{region.mean:.{places}g}}}"


def write_impurity(
    criterion: SingleOutput, region: Region, digits: Digits = format_digits
) -> str:
    """What Q_m equals, in TeX: the formula with its numbers, and then the result."""
    result = digits(region.impurity)
    match criterion:
        case Gini():
            terms = [rf"\left({p}\right)^2" for p in format_present_proportions(region, digits)]
            return f"1 - {join_first_few(terms, ' - ')} = {result}"
        case CrossEntropy():
            terms = [rf"{p} \log_2 {p}" for p in format_present_proportions(region, digits)]
            return f"-{join_first_few(terms, ' - ')} = {result}"
        case Misclassification():
            largest = np.asarray(region.proportions).argmax()
            return f"1 - {format_proportions(region, digits)[largest]} = {result}"
        case NumberCriterion():
            total = digits(region.impurity * region.weight)
            return rf"\frac{{{total}}}{{{region.weight:.6g}}} = {result}"
    return result
