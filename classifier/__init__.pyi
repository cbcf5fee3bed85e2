from .categories import TooFewCategories as TooFewCategories
from .metrics import Scores as Scores
from .model.explanation import Evidence as Evidence, Explanation as Explanation
from .model.model import Model as Model, ModelReport as ModelReport
from .model.predictions import Predictions as Predictions
from .settings import TRAINING_OPTIONS as TRAINING_OPTIONS, Settings as Settings
from .training.regression import Comparison as Comparison
from .training.training import out_of_fold as out_of_fold, train as train
