"""Pictures from JSON scenes, thumbnails and comparisons, through one warm `offstage serve`."""
from ._client import Client, Difference, shared as _shared
from ._errors import Error, OffstageWarning, Problem

__all__ = ["Client", "Difference", "Error", "OffstageWarning", "Problem", "diff", "render", "thumbnail"]

render = _shared.render
thumbnail = _shared.thumbnail
diff = _shared.diff
