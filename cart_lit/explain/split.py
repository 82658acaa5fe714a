from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cart_lit.arrays import Floats, Ints
from cart_lit.explain.candidates import Ranking, SplitAnalysis, analyse_split, gather_node_data
from cart_lit.explain.formulas import (
    define_impurity,
    format_digits,
    write_cost,
    write_impurity,
    write_value,
)
from cart_lit.explain.report import Block, Report, make_formulas, make_sentence, make_table
from cart_lit.impurity import split_cost
from cart_lit.learn.criteria import Region
from cart_lit.learn.registry import get_criterion
from cart_lit.model.conditions import list_conditions, list_ways, select_surrogate_ways
from cart_lit.model.palette import ACCENT, FAINT, INK
from cart_lit.model.parameters import TreeParams
from cart_lit.model.schema import Column
from cart_lit.model.tree import Tree
from cart_lit.plots.text import TextWriter, shorten_names
from cart_lit.plots.axes import Scale
from cart_lit.storage.adapters import as_tree
from cart_lit.wording.language import Translator, make_translator
from cart_lit.wording.phrasing import describe_condition, format_amount, format_name


def write_region(tree: Tree, region: Region, m: int) -> Block:
    impurity = write_impurity(get_criterion(tree), region)
    return make_formulas(write_value(region, m), f"Q_{{{m}}} = {impurity}")


def explain_search(params: TreeParams, say: Translator = str) -> Iterator[Block]:
    """Why a split may not be the best that there is."""
    if params.monotonic_cst:
        yield make_sentence(say("Splits that would break a monotone constraint are not candidates."))
    if params.splitter == "random":
        yield make_sentence(
            say("The tree drew one cut in each column at random, and took the best of those.")
        )
    if params.shares_splits:
        yield make_sentence(
            say(
                "The tree chose its splits for several targets. These costs are for this one alone."
            )
        )


def explain_node(found: SplitAnalysis, say: Translator = str) -> Iterator[Block]:
    tree, region = found.tree, found.region
    if not found.is_training_data:
        warning = say(
            "**This is not the training data**, or not with its weights. The numbers below "
            "describe the rows given, and the tree was not chosen by them."
        )
        yield make_sentence(warning)
    (meaning, *names), *notes = define_impurity(get_criterion(tree), tree.schema)
    size = say(
        "**Node {}** has {} row. " if region.n_rows == 1 else "**Node {}** has {} rows. "
    )
    yield make_sentence(size + say(meaning), found.node, f"{region.n_rows:,}", *names)
    yield from (make_sentence(say(note), *fillings) for note, *fillings in notes)
    if found.is_weighted:
        weighted = say(
            "**The rows are weighted**, and weigh {} in all. "
            "Every figure below is weighted, except the counts of rows."
        )
        yield make_sentence(weighted, format_amount(region.weight))
    yield write_region(tree, region, found.node)


def explain_children(found: SplitAnalysis, say: Translator = str) -> Iterator[Block]:
    if found.split is None:
        yield make_sentence(
            say(
                "It is a leaf: it is pure, or has no candidate, or a limit or pruning stopped here."
            )
        )
        return
    tree, conditions = found.tree, list_conditions(found.tree, found.node)
    template = say(
        "**Node {}**, where {}, has {} of them, with weight {}."
        if found.is_weighted
        else "**Node {}**, where {}, has {} of them."
    )
    for m, condition, child in zip(tree[found.node].children, conditions, found.children):
        sizes = f"{child.n_rows:,}", format_amount(child.weight)
        yield make_sentence(template, m, describe_condition(condition, say), *sizes)
        if child.n_rows:
            yield write_region(tree, child, m)


def explain_cost_with_missing(
    found: SplitAnalysis, cost: float, gain: float, n_aside: int, say: Translator = str
) -> Iterator[Block]:
    weights = [child.weight for child in found.children]
    after = float(split_cost([child.impurity for child in found.children], weights))
    before = after + gain * found.region.weight / sum(weights)
    share = rf"\tfrac{{{sum(weights):.6g}}}{{{found.region.weight:.6g}}}"
    yield make_sentence(
        say("**The cost** sets aside the {} that can't answer. The others' impurity is {}."),
        n_aside,
        f"{before:.6g}",
    )
    yield make_formulas(
        rf"\text{{{say('children')}}} = {write_cost(found.children, after)}",
        rf"\text{{{say('gain')}}} = {share} \times ({format_digits(before)} - {format_digits(after)}) = {format_digits(gain)}",
        rf"\text{{{say('cost')}}} = {format_digits(found.impurity)} - {format_digits(gain)} = {format_digits(cost)}",
    )


def explain_cost(found: SplitAnalysis, say: Translator = str) -> Iterator[Block]:
    cost, gain, children = found.cost, found.gain, found.children
    if cost is None or gain is None or not any(child.weight for child in children):
        return
    if n_aside := found.region.n_rows - sum(child.n_rows for child in children):
        yield from explain_cost_with_missing(found, cost, gain, n_aside, say)
        return
    yield make_sentence(say("**The cost** weighs the children by size. The gain is what it saves."))
    yield make_formulas(
        rf"\text{{{say('cost')}}} = {write_cost(children, cost)}",
        rf"\text{{{say('gain')}}} = {format_digits(found.impurity)} - {format_digits(cost)} = {format_digits(gain)}",
    )


def explain_rivals(found: SplitAnalysis, say: Translator = str) -> Iterator[Block]:
    ties, best = found.ties, found.candidates
    yield from explain_search(found.tree.params, say)
    if found.split and found.split.forced and (extra := found.extra_cost):
        template = say(
            "**This split was forced.** It costs {} more than the best candidate, {}."
        )
        yield make_sentence(template, f"{extra:.6g}", best.words(0, say))
    elif found.split and found.split.forced:
        yield make_sentence(say("**This split was forced.** No candidate costs less."))
    if ties:
        others = "; ".join(ties.words(i, say) for i in range(min(3, len(ties))))
        if len(ties) > 3:
            more = f"{len(ties) - 3:,}"
            yield make_sentence(say("**It ties** exactly with {} and {} more."), others, more)
        else:
            yield make_sentence(say("**It ties** exactly with {}."), others)
    if best:
        title = say(
            "**The best candidates**, of {}:" if len(best) > 1 else "**The only candidate**:"
        )
        yield make_sentence(title, f"{len(best):,}")
        rows = [
            (best.words(i, say), f"{c.cost:.6g}", f"{c.gain:.6g}")
            for i, c in enumerate(best[:5])
        ]
        yield make_table((say("split"), say("cost"), say("gain")), rows)


def explain_ratios(found: SplitAnalysis, say: Translator = str) -> Iterator[Block]:
    if not found.ratios:
        return
    yield make_sentence(
        say(
            "**C5.0 chooses** by gain ratio, among the columns with at least the average net gain:"
        )
    )
    best = sorted(found.ratios.items(), key=lambda item: -item[1][0] / item[1][1])[:8]
    cells = [(format_name(name), *(f"{x:.4g}" for x in (g, i, g / i))) for name, (g, i) in best]
    header = say("column"), say("net gain"), say("split information"), say("gain ratio")
    yield make_table(header, cells)


def explain_surrogates(found: SplitAnalysis, say: Translator = str) -> Iterator[Block]:
    if not found.surrogates:
        return
    children = found.tree[found.node].children
    ways = list_ways(found.tree, found.node, whole=True)
    yield make_sentence(
        say("**Surrogates**, in the order tried. A row that can answer none goes to node {}."),
        children[ways[-1].branch],
    )
    rows = [
        (
            describe_condition(way.condition, say),
            f"{way.split.agreement:.3f}",
            f"{way.split.adjusted:.3f}",
        )
        for way in select_surrogate_ways(ways)
    ]
    header = say("to node {} if").format(children[0]), say("agreement"), say("adjusted")
    yield make_table(header, rows)


MAX_POINTS = 600


def trace_curve(offers: Ranking) -> tuple[Floats, Floats]:
    """One column's thresholds in rising order, and their costs."""
    along = np.argsort(offers.positions)
    spaced = along[np.linspace(0, len(along) - 1, MAX_POINTS).astype(int)]
    shown = np.unique(np.append(spaced, 0))
    thresholds: Floats = np.array([offers.split(i).threshold for i in shown])
    at, best = np.unique(thresholds, return_index=True)  # the first of equals is the cheapest
    return at, offers.costs[shown][best]


def make_scale(column: Column, thresholds: Floats) -> Scale:
    cuts = thresholds[thresholds < np.inf]
    low, high = (cuts[0], cuts[-1]) if len(cuts) else (0.0, 0.0)
    if column.levels or column.kind == "boolean":
        low, high = np.floor(low), np.ceil(high)
    edges, probes = [low, high if high > low else low + 1], [high]
    if thresholds[-1] == np.inf:
        edges, probes = [*edges, edges[1] + (edges[1] - low) / 1.8], [high, np.nan]
    return Scale(column, np.array(edges), np.array(probes))


PANEL_LETTERS = 20  # about how many fit across a panel


def _draw_thresholds(ax: Axes, offers: Ranking, writer: TextWriter) -> float:
    """Draw one column's curve, and return where its best candidate is."""
    at, costs = trace_curve(offers)
    scale, is_cut = make_scale(offers.columns[offers.features[0]], at), at < np.inf
    places = np.where(is_cut, at, scale.edges[-2:].mean())
    marker = "." if is_cut.sum() < 50 else ""
    ax.plot(places[is_cut], costs[is_cut], color=INK, marker=marker, linewidth=1.2)
    ax.plot(places[~is_cut], costs[~is_cut], ".", color=INK)
    at_ticks, labels = scale.ticks(writer.say("missing"), PANEL_LETTERS)
    ax.set_xticks(at_ticks, list(map(writer.drawable, labels)), **writer.plain)
    return places[costs.argmin()]


def _draw_groupings(ax: Axes, offers: Ranking, writer: TextWriter) -> float:
    costs = offers.costs[:MAX_POINTS]
    ax.plot(np.arange(len(costs)) + 1, costs, ".", color=INK)
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    ax.set_xlim(0.5 - len(costs) / 20, 0.5 + 1.05 * len(costs))
    return 1


def draw_panel(ax: Axes, offers: Ranking, writer: TextWriter, y_label: str) -> float:
    """Draw one column's candidates, and return where the best is."""
    column = offers.columns[offers.features[0]]
    names = shorten_names([each.name for each in offers.columns], 28)
    name, draw = names[offers.features[0]], _draw_thresholds
    if column.kind == "category":
        name, draw = f"{name}\n{writer.say('groupings, best first')}", _draw_groupings
    best = draw(ax, offers, writer)
    writer.label(ax, name, y_label)
    return best


MAX_PANELS = 12


def choose_best_features(ranking: Ranking) -> Ints:
    first_places = np.unique(ranking.features, return_index=True)[1]
    return np.sort(ranking.features[np.sort(first_places)[:MAX_PANELS]])


def make_panels(n: int) -> tuple[Figure, np.ndarray, int]:
    """A figure, its `n` axes, and how many of them are in a row."""
    import matplotlib.pyplot as plt

    across = 2 if n == 4 else min(3, n)
    down = -(-n // across)
    size = (2.6 * across + 0.8, 2 * down + 0.4)
    figure, grid = plt.subplots(
        down, across, figsize=size, sharey=True, squeeze=False, layout="constrained"
    )
    for ax in grid.flat[n:]:
        ax.remove()
    return figure, grid.ravel()[:n], across


def plot_costs(
    tree: Tree, ranking: Ranking, impurity: float, language: str = "en"
) -> np.ndarray:
    if not ranking:
        raise ValueError("This node has no candidate splits to draw.")
    writer, features = TextWriter(tree.schema, language), choose_best_features(ranking)
    figure, axes, across = make_panels(len(features))
    for i, (ax, feature) in enumerate(zip(axes, features)):
        offers = ranking.where(ranking.features == feature)
        best = draw_panel(ax, offers, writer, "" if i % across else writer.say("cost"))
        unsplit = ax.axhline(impurity, color=FAINT, linestyle=":")
        ax.margins(y=0.1)
        if feature == ranking.features[0]:
            (ring,) = ax.plot(best, offers.costs[0], "o", color=ACCENT, ms=10, mew=2)
            ring.set_fillstyle("none")
    names = [writer.say("no split"), writer.say("best")]
    writer.legend(figure, [unsplit, ring], names, loc="outside upper center", ncols=2)
    return axes


@dataclass(frozen=True, eq=False, repr=False)
class SplitExplanation(SplitAnalysis, Report):
    language: str = "en"

    def __post_init__(self) -> None:
        make_translator(self.language)  # refuse an unknown one at once, not when it is shown

    def plot(self, *, language: str | None = None) -> np.ndarray:
        """Draw cost against threshold, with a panel for each column. Returns the panels' axes.

        - `language`: "en" or "ja". By default, the explanation's own.
        """
        language = self.language if language is None else language
        return plot_costs(self.tree, self.candidates, self.impurity, language)

    def blocks(self) -> Iterator[Block]:
        for part in (
            explain_node,
            explain_children,
            explain_cost,
            explain_rivals,
            explain_ratios,
            explain_surrogates,
        ):
            yield from part(self, make_translator(self.language))


def explain_split(
    model: Any,
    X: Any,
    y: Any,
    node: int = 0,
    *,
    sample_weight: Any = None,
    feature_names: Any = None,
    class_names: Any = None,
    language: str = "en",
) -> SplitExplanation:
    """Work out one node's split step by step, beside every split that it could have made.

    The result prints as text, and is typeset in a notebook. It has the node's `proportions` or
    `value` (also as `mean`, if it is one), its `impurity`, the `split`, its `children`, `cost`
    and `gain`, its `extra_cost` over the best candidate, its `ties` and `surrogates`, `is_training_data`, and `plot()`. `candidates` lists
    every split, best first, each with `feature`, `column`, `condition` (in English), `threshold`
    or `levels`, `cost` and `gain`. If `is_weighted`, so is every figure but the counts of rows,
    and the text says so.

    - `X`, `y`: the rows that the model was fitted on.
    - `sample_weight`: the weights that it was fitted with, or None if there were none.
    - `node`: the node's number.
    - `feature_names`, `class_names`: names to show: a list, or a dict from old name to new.
      None keeps the model's own.
    - `language`: "en" or "ja", for the library's own words.
    """
    data = gather_node_data(model, X, y, node, sample_weight)
    named = as_tree(data.tree, feature_names, class_names)
    return SplitExplanation(**vars(analyse_split(replace(data, tree=named))), language=language)
