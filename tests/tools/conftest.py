import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tools"))  # as when a tool is run as a script
