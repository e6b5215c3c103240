from dataclasses import replace

import numpy as np

from recommender.evaluation.simulator import simulate
from recommender.evaluation.votes import FORECAST, evaluate_votes, forecast_later_votes


def quietly(step):
    pass


def test_no_prediction_uses_its_own_vote_a_later_one_or_another_test_option():
    votes = simulate(events=30, okay_share=0.1).votes
    before = forecast_later_votes(votes, quietly)
    option = np.bincount(votes.option[before.rows]).argmax()
    on_option = np.flatnonzero(votes.option == option)
    earlier, (asked, following) = on_option[:2], on_option[2:4]
    changed = np.setdiff1d(before.rows, earlier)
    value = votes.value.copy()
    value[changed] = np.where(value[changed] == 1, 0, 1)

    after = forecast_later_votes(replace(votes, value=value), quietly)

    kept = np.isin(before.rows, [*earlier, asked])
    for name, chance in before.chances.items():
        assert after.chances[name][kept].tolist() == chance[kept].tolist(), name
    moved = before.rows == following
    assert after.chances[FORECAST][moved] != before.chances[FORECAST][moved]


def test_the_forecast_beats_every_baseline_where_friends_sway_each_other():
    report, _ = evaluate_votes(simulate(dislike_influence=1).votes, quietly)
    losses = {name: row[report.columns.index("Log loss")] for name, row in report.rows.items()}
    assert min(losses, key=losses.get) == FORECAST
    assert losses["Cascade with its prior"] < losses["Cascade as published"]
