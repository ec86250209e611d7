"""Words for what happens over a season: voids, deleted replies, and standings across sets."""

from collections.abc import Iterator

from unseen._results import ItemSet, Json, Leaderboard, Season, SeasonGroup, SeasonStanding
from unseen.report import wording as say

METHOD = (
    "Accuracy is the mean over all the sets in the table. If a model didn't play a set, its score "
    "there is estimated from the models that did, and its interval is wider."
)
_GONE = "Scores and hashes remain, but no audit or regrading can confirm them."


def of_evaluation(evaluation: Json) -> Iterator[str]:
    if reason := evaluation["void_reason"]:
        yield f"{evaluation['id']} is voided: {reason}"
    if evaluation["replies_delete_time"]:
        yield f"The replies of {evaluation['id']} were deleted. {_GONE}"


def of_entries(leaderboard: Leaderboard) -> Iterator[str]:
    for entry in leaderboard["entries"]:
        name = f"{say.run_name(entry)} ({entry['evaluation_id']})"
        if reason := entry["void_reason"]:
            yield f"{name} is voided: {reason}"
    if gone := sum(entry["replies_deleted"] for entry in leaderboard["entries"]):
        yield f"The replies of {say.counted(gone, 'evaluation')} were deleted. {_GONE}"


def closings(item_set: ItemSet) -> list[tuple[str, str]]:
    both = ("closing hash", item_set["closing"]), ("amended to", item_set["amended_closing"])
    return [(name, value) for name, value in both if value]


def groups_with(season: Season | None, item_set: str) -> list[SeasonGroup]:
    """The groups that link this set to another."""
    groups = season["groups"] if season else []
    return [g for g in groups if item_set in g["item_set_ids"] and len(g["item_set_ids"]) > 1]


def unlinked_notice(season: Season, group: SeasonGroup) -> str:
    """A notice that other models can't be compared with this group, or "" if there are none."""
    others = [g for g in season["groups"] if g["division"] == group["division"] and g is not group]
    if not (count := sum(len(other["standings"]) for other in others)):
        return ""
    return (
        f"No shared set links this table to {say.counted(count, 'other model')}, so their scores "
        "can't be compared with these. Run one model on a set of each to link them."
    )


def set_names(season: Season, group: SeasonGroup) -> list[str]:
    """Titles, where they tell the sets apart."""
    titles = {each["id"]: say.one_line(each["title"]) for each in season["item_sets"]}
    names = [titles[each] for each in group["item_set_ids"]]
    pairs = zip(names, group["item_set_ids"], strict=True)
    return [name if name and names.count(name) == 1 else its_id for name, its_id in pairs]


def scores(group: SeasonGroup, standing: SeasonStanding) -> list[str]:
    """One for each of the group's sets."""
    played = {each["item_set_id"]: say.percent(each["accuracy"]) for each in standing["played"]}
    return [played.get(each, "-") for each in group["item_set_ids"]]


def model_name(standing: SeasonStanding) -> str:
    return say.run_name(standing) + " (unverified)" * (not standing["operator_run"])
