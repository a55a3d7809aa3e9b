from proto.process import lifecycle
from services.broker.server import Broker

lifecycle.run("broker", lambda own: Broker(own).run())
