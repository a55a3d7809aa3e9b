from services.mud.service import plan, stored_plan
from services.runtime.main import serve

serve("mud", plan, fallback=stored_plan)
