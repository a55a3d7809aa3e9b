from proto.process import installed
from services.chess.service import plan
from services.runtime.main import serve

installed.preload_modules("chess.pgn")
serve("chess", plan)
