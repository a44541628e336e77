"""The level that an operator chose at the screen. It holds until the settings name another."""

from terminal.engine.choices import Level
from terminal.gallery.gallery import Gallery

KEY = "level"  # in the state: the choice, and what the settings said when it was made


def level_in_force(gallery: Gallery, configured: Level) -> Level:
    held = gallery.state.get(KEY)
    return Level(held["chosen"]) if held and held["configured"] == configured else configured


def choose_level(gallery: Gallery, chosen: Level, configured: Level) -> None:
    with gallery.transaction():
        gallery.state.set(KEY, {"chosen": chosen, "configured": configured})
        gallery.events.record("level", reason=chosen)


def drop_overruled_level(gallery: Gallery, configured: Level) -> None:
    """Or an old choice would come back when the settings did."""
    if (held := gallery.state.get(KEY)) and held["configured"] != configured:
        choose_level(gallery, configured, configured)
