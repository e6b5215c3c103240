"""Groupvote's mathematics, on arrays. Ids are whole numbers below 2**31; preferences are 0 to 1.

In a request (these load NumPy alone):

    shortlist.suggest(model, group, candidates, occasion, steering) -> [Suggestion]
        Ten places with scores and `reasons.Reason` codes. A group of one gets "places for you".
    outlook.forecast_outcome(model, group, options, votes, hidden) -> Outlook
        Whether the missing votes can change the leader, and the chance that they do.
    fairness.fairness_weights(votes, chosen) -> {person: weight}
    taste.liked_cuisines(ratings, places) -> [LikedCuisine]

In a worker (`fitting` loads SciPy and cvxpy, so import it inside the job):

    fitting.fit_model(votes, features) -> Model
        The global step of a full fit, from the whole log.
    fitting.score_held_out(votes, features) -> HeldOut or None
        Scores, ROC and calibration points; `scores.is_clearly_worse` says whether to refuse.
    fitting.fit_people(model, people, votes, features) -> {person: PersonFit}
        One batch of a full fit (about 200 people with neighbouring ids), or one event's people
        after it closes. Needs only `Votes.concerning(people)`. Works with `Model()` too.

For the admin, `recommender.evaluation.chart.line_chart` draws ROC and calibration points as SVG.

What they take:

    votes.Votes.of(rows)            the log, from `Vote` rows in voting order; places, not times
    votes.Ratings                   `Votes.ratings()`, or `Ratings.mean_of(person, place, value)`
    places.Places.of(rows)          from `Place` rows; `.features` for a fit, `.take(rows)` to cut
    group.Group, group.Member       who is coming, with their ratings and each one's `PersonFit`
    occasion.Candidates, Occasion, Steering
    model.Model                     `Model()` with no fit; `.dump()` and `Model.load()` to store
    model.PersonFit, model.Pull     tuples that pass through JSON; `PersonFit()` with no fit
"""
