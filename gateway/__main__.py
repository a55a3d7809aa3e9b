import uvloop

from gateway.main import check, serve
from proto.process import lifecycle

lifecycle.run("gateway", lambda own: uvloop.run(serve(own)), check)
