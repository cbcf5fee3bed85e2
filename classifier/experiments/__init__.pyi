from .comparison import Comparison as Comparison, Plan as Plan
from .evaluation import evaluate as evaluate
from .reports import tables as tables
from .results import Result as Result, as_config as as_config
from .splits import Study as Study, check_division as check_division
from .tuning import tune as tune
