from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import r2_score
from sklearn.utils import check_random_state
from tqdm import tqdm

from cart_lit.arrays import Floats, Ints, unit_of
from cart_lit.engine.choice import ChoosingEngine
from cart_lit.explain.report import Block, Report, make_sentence, make_table
from cart_lit.learn.constraints import find_bounds
from cart_lit.learn.editing import plan_regrowth
from cart_lit.learn.fitting import find_pruned_nodes, make_task, weigh_dataset
from cart_lit.learn.growing import NumPyEngine
from cart_lit.learn.pruning import cut_tree, find_best_subtree
from cart_lit.learn.splitter import GrowTask, OpenNode
from cart_lit.model.palette import ACCENT, INK, RULE, tint
from cart_lit.model.parameters import (
    N_JOBS,
    RANDOM_STATE,
    TreeParams,
    check_parameters,
    integer_from,
)
from cart_lit.model.prediction import walk
from cart_lit.model.schema import Dataset
from cart_lit.model.tree import Tree
from cart_lit.plots.text import TextWriter, ensure_axes, shorten
from cart_lit.storage.adapters import as_tree
from cart_lit.tables.training import encode_training
from cart_lit.wording.language import Translator, make_translator
from cart_lit.wording.phrasing import (
    describe_split,
    format_name,
    format_value,
    list_forced_notes,
)


def resample(data: Dataset, rows: Ints, rng: np.random.Generator) -> Dataset:
    """A bootstrap sample of `rows`."""
    if data.counts is None:
        return data.take(rng.choice(rows, len(rows)))
    total = data.counts[rows].sum()
    counts = rng.multinomial(total, data.counts[rows] / total)
    return data.take(rows[counts > 0], counts[counts > 0])


def split_again(
    whole: GrowTask, data: Dataset, sample: Dataset, bounds: Floats, engine: NumPyEngine
) -> tuple[int, float]:
    """The feature and threshold that a `sample` of one node picks, or -1 and NaN."""
    fraction = whole.params.min_weight_fraction_leaf * data.weights.sum() / sample.weights.sum()
    stump = TreeParams(
        missing=whole.params.missing,
        monotonic_cst=whole.params.monotonic_cst,
        max_depth=1,
        min_samples_leaf=whole.min_rows_leaf,
        min_weight_fraction_leaf=fraction,
        max_surrogates=0,
    )
    target = replace(
        whole.target.criterion.scale_target(sample.y, sample.weights), counts=sample.counts
    )
    node = OpenNode(np.arange(len(sample.y)), bounds=tuple(bounds / target.unit))
    splits = engine.grow(GrowTask(sample.X, target, whole.unordered, stump, [node]))[
        0
    ].structure.splits
    return (
        (int(splits["feature"][0]), float(splits["threshold"][0]))
        if len(splits)
        else (-1, np.nan)
    )


def refit_sample(
    tree: Tree, data: Dataset, engine: NumPyEngine, rng: np.random.Generator
) -> Tree:
    """A tree of a bootstrap sample, with the forced splits of `tree` and at most its leaves."""
    params = replace(tree.params, seed=int(rng.integers(2**31 - 1)))
    grow = plan_regrowth(tree, np.flatnonzero(tree.structure.is_leaf))
    other = grow(resample(data, np.arange(len(data.y)), rng), params, engine)
    if params.ccp_alpha and (ends := find_pruned_nodes(other, params, engine)) is not None:
        other = cut_tree(other, ends)
    if other.n_leaves <= tree.n_leaves:
        return other
    return cut_tree(other, find_best_subtree(other, params.ccp_risk, tree.n_leaves))


def measure_agreement(tree: Tree, own: np.ndarray, other: np.ndarray, weights: Floats) -> float:
    if tree.schema.classes:
        return float(np.average(own == other, weights=weights))
    return float(r2_score(own / unit_of(own), other / unit_of(own), sample_weight=weights))


def make_trial(tree: Tree, data: Dataset, engine: NumPyEngine) -> Callable[[int], tuple]:
    """A function from a seed to the pick of every inner node, and a refit's agreement."""
    rows, whole = dict(walk(tree.structure, data.X)), make_task(data, tree.params)
    own, bounds = tree.predictions[engine.find_leaves(tree, data.X)], find_bounds(tree).T

    def run(seed: int) -> tuple[list, float]:
        rng, picks = np.random.default_rng(seed), []
        for m in np.flatnonzero(~tree.structure.is_leaf).tolist():
            if m in rows:
                picks.append(
                    split_again(whole, data, resample(data, rows[m], rng), bounds[m], engine)
                )
            else:
                picks.append((-1, np.nan))
        other = refit_sample(tree, data, engine, rng)
        predicted = other.predictions[engine.find_leaves(other, data.X)]
        return picks, measure_agreement(tree, own, predicted, data.weights)

    return run


class SplitStability(NamedTuple):
    node: int
    same: float
    cuts: Floats  # the 5th and 95th percentiles, or nothing
    rival: int  # -1 for none
    rival_share: float


def summarize_picks(tree: Tree, m: int, picks: Floats) -> SplitStability:
    """`picks` has a column and a threshold for each resample."""
    (columns, thresholds), split = picks.T, tree.splits(m)[0]
    is_same = columns == split.feature
    cuts = thresholds[is_same & np.isfinite(thresholds) & (split.threshold is not None)]
    cuts = np.quantile(cuts, [0.05, 0.95], method="inverted_cdf") if len(cuts) else cuts
    wins = np.bincount(columns[~is_same & (columns >= 0)].astype(int), minlength=1)
    rival = int(wins.argmax()) if wins.any() else -1
    return SplitStability(m, float(is_same.mean()), cuts, rival, float(wins.max() / len(picks)))


def describe_own_split(tree: Tree, m: int, say: Translator = str) -> str:
    split = tree.splits(m)[0]
    return describe_split(tree.schema.columns[split.feature], split, say)


def format_range(tree: Tree, summary: SplitStability, say: Translator) -> str:
    column = tree.schema.columns[tree.feature[summary.node]]
    ends = [
        format_value(column, cut, True, say) for cut in summary.cuts if column.kind != "boolean"
    ]
    return say("{} to {}").format(*ends) if ends else ""


def make_record(tree: Tree, summary: SplitStability) -> dict[str, Any]:
    column = tree.schema.columns[tree.feature[summary.node]]
    is_plain = column.kind in ("number", "boolean")
    ends: list = [float(x) if is_plain else format_value(column, x) for x in summary.cuts]
    low, high = ends or (None, None)
    return {
        "node": summary.node,
        "column": column.name,
        "condition": describe_own_split(tree, summary.node),
        "forced": bool(tree.structure.is_forced[summary.node]),
        "same_column": summary.same,
        "low": low,
        "high": high,
        "rival": tree.schema.names[summary.rival] if summary.rival >= 0 else None,
        "rival_share": summary.rival_share,
    }


MAX_SHOWN = 30


def draw_stability(ax: Axes, tree: Tree, summaries: list[SplitStability], writer: TextWriter) -> None:
    lines, same = range(len(summaries)), [summary.same for summary in summaries]
    ax.barh(lines, 1, 0.6, color=RULE, alpha=0.35)
    own = ax.barh(lines, same, 0.6, color=INK)
    rival = ax.barh(
        lines,
        [summary.rival_share for summary in summaries],
        0.6,
        left=same,
        color=tint(ACCENT, 0.6),
    )
    for line, summary in enumerate(summaries):
        name = f"{writer.say('main rival')}: {shorten(format_name(tree.schema.names[summary.rival]), 24)}"
        cut = format_range(tree, summary, writer.say)
        notes = [writer.say("cut: {}").format(cut)] * bool(cut) + [name] * (summary.rival >= 0)
        note = writer.drawable("\n".join(notes))
        ax.text(1.02, line, note, va="center", size=8, color=INK, **writer.plain)
    names = [
        f"#{t.node}  {shorten(describe_own_split(tree, t.node, writer.say), 40)}"
        for t in summaries
    ]
    ax.set_yticks(lines, list(map(writer.drawable, names)), **writer.plain)
    ax.set(xlim=(0, 1), ylim=(max(1, len(summaries)) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)
    writer.label(ax, writer.say("share of resamples"))
    if summaries:
        labels = [writer.say("same column"), writer.say("main rival")]
        writer.legend(ax, [own, rival], labels, ncols=2, loc="lower left", bbox_to_anchor=(0, 1))


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Report):
    tree: Tree
    summaries: list[SplitStability]
    agreement: float
    n_resamples: int
    language: str = "en"

    @property
    def splits(self) -> list[dict[str, Any]]:
        return [make_record(self.tree, summary) for summary in self.summaries]

    @property
    def shown(self) -> list[SplitStability]:
        highest = sorted(
            self.summaries, key=lambda summary: self.tree.structure.depth[summary.node]
        )
        return sorted(highest[:MAX_SHOWN], key=lambda summary: summary.node)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw a bar for each split. `ax` is the axes to draw in, or None for a new figure."""
        writer = TextWriter(self.tree.schema, self.language)
        ax = ensure_axes(ax, 7.5, 1.1 + 0.42 * len(self.shown))
        draw_stability(ax, self.tree, self.shown, writer)
        return ax

    def blocks(self) -> Iterator[Block]:
        yield from tabulate_splits(self, say := make_translator(self.language))
        if self.tree.schema.classes:
            template = say(
                "**Refits** of the whole tree give its class to {} of the rows, on average."
            )
            yield make_sentence(template, f"{self.agreement:.1%}")
        else:
            template = say(
                "**Refits** of the whole tree match its predictions with an R² of {}, on average."
            )
            yield make_sentence(template, f"{self.agreement:.3f}")


def tabulate_splits(found: Stability, say: Translator) -> Iterator[Block]:
    tree, rows = found.tree, []
    for summary in found.shown:
        words = ", ".join(
            [
                describe_own_split(tree, summary.node, say),
                *list_forced_notes(tree, summary.node, say),
            ]
        )
        rival = f"{format_name(tree.schema.names[summary.rival])} ({summary.rival_share:.1%})"
        figures = f"{summary.same:.1%}", format_range(tree, summary, say)
        rows.append((str(summary.node), words, *figures, rival if summary.rival >= 0 else ""))
    if rows:
        yield make_sentence(
            say("**In {} resamples** of each node's rows:"), f"{found.n_resamples:,}"
        )
        titles = "node", "split", "same column", "its cut, 5% to 95%", "main rival"
        yield make_table(list(map(say, titles)), rows)
    if hidden := len(found.summaries) - len(rows):
        yield make_sentence(say("… {} more"), f"{hidden:,}")


def stability(
    model: Any,
    X: Any,
    y: Any,
    *,
    n_resamples: int = 200,
    random_state: Any = None,
    n_jobs: int | None = None,
    sample_weight: Any = None,
    language: str = "en",
) -> Stability:
    """How much a CART tree would change on bootstrap resamples of its rows.

    The result prints as a table, is typeset in a notebook, and has `plot()`. Its `splits` has a
    record for each split, with the `node`, `column`, `condition` and whether it was `forced`.
    `same_column` is the share of resamples of the node's rows that pick that column, and `low`
    and `high` are the 5th and 95th percentiles of their cuts. `rival` is the other column that
    is picked most, by `rival_share` of them.

    `agreement` is for refits of the whole tree, which keep its forced splits and have at most
    its number of leaves. It is the mean share of `X` that gets the same class, or for numbers
    the mean R² of a refit's predictions against the tree's.

    - `X`, `y`: the rows that the model was fitted on.
    - `sample_weight`: the weights that it was fitted with, or None if there were none.
    - `n_resamples`: how many to draw.
    - `random_state`: a whole number or a `RandomState`. None draws from NumPy's global generator.
    - `n_jobs`: the number of threads. None is one, and -1 is one for each core.
    - `language`: "en" or "ja", for the library's own words.
    """
    given = {"n_resamples": n_resamples, "random_state": random_state, "n_jobs": n_jobs}
    allowed = {"n_resamples": integer_from(1), "random_state": RANDOM_STATE, "n_jobs": N_JOBS}
    check_parameters(given, allowed, "stability")
    make_translator(language)
    tree = as_tree(model)
    if tree.params.method != "CART":
        raise ValueError(f"stability takes a CART tree, but this one is {tree.params.method}.")
    if tree.params.shares_splits:
        raise ValueError("stability can't regrow a tree of several targets from one of them.")
    data = encode_training(tree.schema, X, y, sample_weight, "the tree")
    data = weigh_dataset(data, tree.params).drop_weightless()
    engine = ChoosingEngine(getattr(model, "engine", "auto"))
    trial = make_trial(
        tree, data, engine.expecting(2 * n_resamples, make_task(data, tree.params))
    )
    seeds = check_random_state(random_state).randint(2**31 - 1, size=n_resamples)
    pool = Parallel(effective_n_jobs(n_jobs), prefer="threads", return_as="generator")
    results = tqdm(
        pool(map(delayed(trial), seeds)), "Resamples", n_resamples, delay=2, leave=False
    )
    picks, agreements = zip(*results)
    inner, by_node = np.flatnonzero(~tree.structure.is_leaf).tolist(), np.swapaxes(picks, 0, 1)
    summaries = [summarize_picks(tree, m, own) for m, own in zip(inner, by_node)]
    return Stability(tree, summaries, float(np.mean(agreements)), int(n_resamples), language)
