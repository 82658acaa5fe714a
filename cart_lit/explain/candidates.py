import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cart_lit.arrays import Floats, Ints, as_weights
from cart_lit.c50.growing import weigh_cases
from cart_lit.c50.splitting import Cases, make_c50_search, make_c50_task, score_features
from cart_lit.impurity import split_cost
from cart_lit.learn.categorical import N_STARTS, combine_searches
from cart_lit.learn.constraints import constrain, find_bounds
from cart_lit.learn.criteria import Region, Target
from cart_lit.learn.fitting import weigh_dataset
from cart_lit.learn.missing import (
    list_subsets_or_missing,
    list_thresholds_or_missing,
    skip_missing,
)
from cart_lit.learn.registry import get_criterion
from cart_lit.learn.scoring import Candidates, Search, SplitScorer
from cart_lit.learn.splitter import GrowTask, make_node_scorer
from cart_lit.model.prediction import route_rows
from cart_lit.model.schema import Column, Dataset, Level
from cart_lit.model.structure import UNDECIDED, Split
from cart_lit.model.tree import Tree, send_rows
from cart_lit.proportions import TIE
from cart_lit.storage.adapters import as_tree, check_node, encode_target
from cart_lit.tables.encoding import encode
from cart_lit.wording.language import Translator
from cart_lit.wording.phrasing import describe_split


@dataclass(frozen=True)
class NodeData:
    tree: Tree
    node: int
    X: Floats  # the rows that reach the node
    target: Target
    scorer: SplitScorer
    is_training_data: bool


def find_rows_at(tree: Tree, X: Floats, node: int) -> tuple[Ints, Floats]:
    """The rows of `X` that reach `node`, and the share of each that does."""
    opens = np.zeros(len(tree), bool)
    opens[tree.structure.path(node)] = True
    for m, rows, shares in send_rows(tree, X, opens):
        if m == node:
            return rows, shares
    raise ValueError(
        f"No row of X reaches node {node}. Pass the rows that the model was fitted on."
    )


CHECKED_LEVELS = 8


def matches_node(tree: Tree, m: int, y: np.ndarray, weights: Floats) -> bool:
    """Whether these rows give what node `m` counted."""
    criterion = get_criterion(tree)
    is_same = criterion.matches_node(tree, m, y, weights)
    if is_same or not tree.params.monotonic_cst:
        return is_same
    # scikit-learn's trees keep only the value within the bounds.
    clipped = np.clip(criterion.summarize(y, weights).node_value, *find_bounds(tree)[:, m])
    stored = criterion.node_values(tree.value)[m], tree.weight[m]
    return np.allclose([clipped, weights.sum()], stored, 1e-7, 0)


def matches_training(tree: Tree, data: Dataset, node: int) -> bool:
    """Whether these rows give what the tree counted, near its top and down to `node`."""
    opens = tree.structure.depth < CHECKED_LEVELS
    opens[tree.structure.path(node)] = True
    return all(
        matches_node(tree, m, data.y[rows], data.weights[rows] * shares)
        for m, rows, shares in send_rows(tree, data.X, opens)
    )


def gather_node_data(
    model: Any, X: Any, y: Any, node: Any, sample_weight: Any = None
) -> NodeData:
    tree = as_tree(model)
    node, criterion, matrix = (
        check_node(tree, node),
        get_criterion(tree),
        encode(X, tree.schema),
    )
    y = encode_target(tree, y, len(matrix))
    data = Dataset(matrix, y, as_weights(sample_weight, len(y)), tree.schema)
    data = weigh_dataset(data, tree.params).drop_weightless()
    criterion.check(data.y)
    rows, shares = find_rows_at(tree, data.X, node)
    weigh = (
        partial(weigh_cases, criterion) if tree.fractional_missing else criterion.weigh_by_loss
    )
    weights = weigh(data.y, data.weights).copy()
    weights[rows] *= shares
    everyone = Target(data.y, weights, criterion, counts=data.counts)
    scorer = make_node_scorer(
        GrowTask(data.X, everyone, tree.schema.unordered, tree.params), rows
    )
    counts = None if data.counts is None else data.counts[rows]
    target = Target(data.y[rows], weights[rows], criterion, counts=counts)
    return NodeData(
        tree, node, data.X[rows], target, scorer, matches_training(tree, data, node)
    )


def list_all_subsets(feature: int, x: Floats, scorer: SplitScorer) -> Candidates:
    # Any limit on a leaf, however slight, makes the search try every subset.
    limited = replace(scorer, min_weight=max(scorer.min_weight, math.ulp(0.0)))
    gains, split = list_subsets_or_missing(feature, x, limited)
    if len(gains) <= N_STARTS:  # several starts may have reached one grouping
        splits = [split(i) for i in range(len(gains))]
        gains = np.where([s in splits[:i] for i, s in enumerate(splits)], -np.inf, gains)
    return Candidates(gains, split)


def make_listing(data: NodeData) -> Search:
    """A search that lists all of a feature's candidates that the tree's method allows."""
    params, unordered = data.tree.params, data.tree.schema.unordered
    if params.method == "C5.0":
        return make_c50_search(params, unordered)
    search = combine_searches(unordered, list_thresholds_or_missing, list_all_subsets)
    search = search if params.missing == "learn" else skip_missing(search)
    bounds = tuple(find_bounds(data.tree)[:, data.node])
    return constrain(search, params.monotonic_cst, bounds, data.target.y)


class Candidate(NamedTuple):
    feature: int
    column: str
    condition: str  # of the first branch, or of each branch if there are more than two
    threshold: float | None
    levels: tuple[tuple[Level, ...], ...]  # of each branch, if the column is a category
    missing: int | None  # the branch that takes missing values, if the node has any
    cost: float
    gain: float


def make_candidate(column: Column, split: Split, cost: float, gain: float) -> Candidate:
    levels = tuple(tuple(column.levels[code] for code in codes) for codes in split.codes)
    names = split.feature, column.name, describe_split(column, split)
    return Candidate(*names, split.threshold, levels, split.missing, float(cost), float(gain))


@dataclass(frozen=True, eq=False)
class Ranking(Sequence):
    columns: tuple[Column, ...]
    offers: list[Candidates]  # for each column
    features: Ints
    positions: Ints  # in the column's offers
    gains: Floats
    costs: Floats

    def __len__(self) -> int:
        return len(self.gains)

    def __repr__(self) -> str:
        more = [f"... {len(self) - 5:,} more"] if len(self) > 5 else []
        return "[" + ",\n ".join([*map(repr, self[:5]), *more]) + "]"

    def __iter__(self) -> Iterator[Candidate]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return list(self.where(i))
        column = self.columns[self.features[i]]
        return make_candidate(column, self.split(i), self.costs[i], self.gains[i])

    def split(self, i: int) -> Split:
        return self.offers[self.features[i]].split(int(self.positions[i]))

    def words(self, i: int, say: Translator) -> str:
        return describe_split(self.columns[self.features[i]], self.split(i), say)

    def where(self, which: Any) -> "Ranking":
        arrays = self.features, self.positions, self.gains, self.costs
        return Ranking(self.columns, self.offers, *(array[which] for array in arrays))


def sort_by_gain(gains: Floats, tolerance: float) -> Ints:
    """The order of `gains` from the largest down, with ties left as they came."""
    order = np.argsort(-gains, kind="stable")
    place = np.cumsum(np.diff(-gains[order], prepend=-np.inf) > tolerance)
    return order[np.lexsort((order, place))]


def zero_noise(values: Any, tolerance: float) -> Floats:
    """`values`, with rounding noise about zero made zero."""
    return np.where(np.abs(values) <= tolerance, 0.0, values)


def rank_candidates(data: NodeData, impurity: float) -> Ranking:
    scorer, schema = data.scorer, data.tree.schema
    search = make_listing(data)
    offers = [search(j, x, scorer) for j, x in enumerate(data.X.T)]
    positions = [np.flatnonzero(np.isfinite(offer.gains)) for offer in offers]
    features = np.repeat(np.arange(len(offers)), list(map(len, positions)))
    gains = np.concatenate([offer.gains[allowed] for offer, allowed in zip(offers, positions)])
    numbers = (zero_noise(values, scorer.tolerance) for values in (gains, impurity - gains))
    ranking = Ranking(schema.columns, offers, features, np.concatenate(positions), *numbers)
    return ranking.where(sort_by_gain(gains, scorer.tolerance))


def find_candidate(
    ranking: Ranking, X: Floats, branch: Ints, feature: int, among: Ints
) -> int | None:
    """Which of the candidates `among` divides the rows of `X` as `branch` does."""
    for i in among[ranking.features[among] == feature]:
        split = ranking.split(i)
        fallback = UNDECIDED if split.missing is None else split.missing
        other = route_rows(X, np.arange(len(X)), [split], fallback)
        if len(set(zip(branch, other))) == len(set(branch)) == len(set(other)):
            return int(i)
    return None


def find_scored_branches(data: NodeData, split: Split) -> Ints:
    """The branch in which each row was scored, or UNDECIDED if it was set aside."""
    tree = data.tree
    fallback = tree[data.node].fallback if tree.params.missing == "learn" else UNDECIDED
    return route_rows(data.X, np.arange(len(data.X)), [split], fallback)


def score_split(
    data: NodeData, branch: Ints, impurity: float
) -> tuple[tuple[Region, ...], float, float]:
    """The children that `branch` makes, their cost and their gain."""
    target, scorer = data.target, data.scorer
    n_branches = data.tree.structure.n_children[data.node]
    children = tuple(target.summarize(np.flatnonzero(branch == b)) for b in range(n_branches))
    scored, gain = target.summarize(np.flatnonzero(branch != UNDECIDED)), 0.0
    if scored.n_rows:
        after = split_cost([c.impurity for c in children], [c.weight for c in children])
        gain = scored.weight / scorer.weight * (scored.impurity - float(after))
    cost, gain = zero_noise([impurity - gain, gain], scorer.tolerance).tolist()
    return children, float(cost), gain


def put_own_first(
    candidates: Ranking, data: NodeData, split: Split, gain: float
) -> tuple[Ranking, Ranking]:
    """`candidates` with `split` ahead of those that tie with it, and then those ties alone."""
    tied = np.flatnonzero(abs(candidates.gains - gain) <= data.scorer.tolerance)
    branch = find_scored_branches(data, split)
    own = find_candidate(candidates, data.X, branch, split.feature, tied)
    others, order = tied[tied != own], np.arange(len(candidates))
    if own is not None:
        order[tied] = np.append(own, others)
    return candidates.where(order), candidates.where(others)


@dataclass(frozen=True, eq=False, repr=False)
class SplitAnalysis:
    tree: Tree
    node: int
    region: Region
    is_training_data: bool
    is_weighted: bool
    candidates: Ranking
    ties: Ranking  # the other candidates that cost exactly what the tree's split does
    children: tuple[Region, ...] = ()  # over the rows that the split is scored on
    cost: float | None = None
    gain: float | None = None
    # C5.0's net gain and split information, by column.
    ratios: dict[str, tuple[float, float]] | None = None

    @property
    def proportions(self) -> Floats | None:
        return self.region.proportions

    @property
    def value(self) -> float | None:
        return self.region.mean

    @property
    def mean(self) -> float | None:
        return self.value if get_criterion(self.tree).value_name == "mean" else None

    @property
    def impurity(self) -> float:
        return self.region.impurity

    @property
    def split(self) -> Split | None:
        return self.tree[self.node].split

    @property
    def extra_cost(self) -> float | None:
        """How much more the split costs than the best candidate."""
        if self.cost is None or not self.candidates:
            return None
        extra = self.cost - self.candidates[0].cost
        return extra if extra > 2 * TIE * abs(self.impurity) else 0.0

    @property
    def surrogates(self) -> tuple[Split, ...]:
        return self.tree[self.node].surrogates


def list_gain_ratios(data: NodeData) -> dict[str, tuple[float, float]]:
    """The net gain and split information of each feature that has a net gain."""
    task = make_c50_task(data.X, data.target.y, data.tree.schema, data.tree.params)
    gains, information, _ = score_features(
        task, Cases(np.arange(len(data.X)), data.target.weights)
    )
    scores = zip(data.tree.schema.names, gains.tolist(), information.tolist())
    return {name: (gain, bits) for name, gain, bits in scores if gain > 0}


def analyse_split(data: NodeData) -> SplitAnalysis:
    tree, node = data.tree, data.node
    region = data.target.summarize(np.arange(len(data.X)))
    candidates = rank_candidates(data, region.impurity)
    is_weighted = bool((data.target.weights != 1).any())
    known = tree, node, region, data.is_training_data, is_weighted
    if (split := tree[node].split) is None:
        return SplitAnalysis(*known, candidates, ties=candidates.where(slice(0)))
    children, cost, gain = score_split(data, find_scored_branches(data, split), region.impurity)
    candidates, ties = put_own_first(candidates, data, split, gain)
    ratios = list_gain_ratios(data) if tree.params.method == "C5.0" else None
    return SplitAnalysis(*known, candidates, ties, children, cost, gain, ratios)
