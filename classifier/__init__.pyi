from .categories import (
    TooFewCategories as TooFewCategories,
    category_key as category_key,
    keys_meet as keys_meet,
)
from .category_list import (
    CategoryList as CategoryList,
    UnknownCategory as UnknownCategory,
    describe_names as describe_names,
)
from .metrics import Level as Level, Scores as Scores
from .model.explanation import Evidence as Evidence, Explanation as Explanation
from .model.model import Model as Model
from .model.predictions import Predictions as Predictions
from .model.report import ModelReport as ModelReport, tag_summary as tag_summary
from .settings import TRAINING_OPTIONS as TRAINING_OPTIONS, Settings as Settings
from .tags.report import TagReport as TagReport
from .training.notes import training_notes as training_notes
from .training.regression import Comparison as Comparison
from .training.training import out_of_fold as out_of_fold, train as train
