from . import server as server
from .app import create_app as create_app
