"""Pure statistics: the records of `records.py` in, those of `unseen._results` out."""

from unseen.stats.comparison import compare
from unseen.stats.ranking import rank
from unseen.stats.summary import summarize

__all__ = ["compare", "rank", "summarize"]
