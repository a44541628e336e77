"""The colours, for terminals with many and for the Linux console's sixteen."""

from textual.theme import BUILTIN_THEMES, Theme

# The greys are dull enough to stay grey, and the rest are exact, on a terminal of 256 colours.
NIGHT, PANEL, KEY, MUTED, TEXT = "#111316", "#1e2126", "#30353d", "#8d949e", "#eceef0"
BLUE, GREEN, RED, AMBER = "#5fd7ff", "#5fd787", "#ff5f5f", "#ffaf5f"

FULL = Theme(
    "faceterm",
    primary=BLUE,
    success=GREEN,
    error=RED,
    warning=AMBER,
    foreground=TEXT,
    background=NIGHT,
    surface=PANEL,
    panel=KEY,
    variables={"muted": MUTED, "lit": BLUE, "bright": TEXT, "danger": "#870000"},
)
# The console has no bright backgrounds, so whatever may lie behind text is one of the first eight.
CONSOLE = Theme(
    "faceterm-console",
    ansi=True,
    primary="ansi_bright_cyan",
    success="ansi_bright_green",
    error="ansi_bright_red",
    warning="ansi_bright_yellow",
    foreground="ansi_bright_white",
    background="ansi_black",
    surface="ansi_black",
    variables=BUILTIN_THEMES["ansi-dark"].variables
    | {
        "panel": "ansi_blue",
        "muted": "ansi_white",
        "lit": "ansi_cyan",
        "bright": "ansi_white",
        "danger": "ansi_red",
        "input-cursor-background": "ansi_white",
        "input-cursor-foreground": "ansi_black",
        "input-selection-background": "ansi_cyan",
    },
)


def theme_for(color_system: str | None) -> Theme:
    """By Rich's name for what the terminal can show."""
    return FULL if color_system in ("truecolor", "256") else CONSOLE
