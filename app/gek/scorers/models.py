"""The models by name."""

from gek.scorers.adaptive import AdaptiveScorer
from gek.scorers.paper import PaperScorer
from gek.scorers.scorer import Scorer

MODELS: dict[str, type[Scorer]] = {"paper": PaperScorer, "adaptive": AdaptiveScorer}
