"""Work on a photo that both the search for its game and that game's reader need, done only once."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from hivesight_vision.photo.decode import Photo

P = ParamSpec("P")
T = TypeVar("T")


def once_per_photo(work: Callable[Concatenate[Photo, P], T]) -> Callable[Concatenate[Photo, P], T]:
    """The result lives as long as the photo does. Later arguments must not change it, as a stopwatch does not."""
    results = WeakKeyDictionary[Photo, T]()

    @wraps(work)
    def remembered(photo: Photo, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if photo not in results:
            results[photo] = work(photo, *args, **kwargs)
        return results[photo]

    return remembered
