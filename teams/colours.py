"""Keeps a team's colour readable, by WCAG's measure of contrast."""

# The least contrasting backgrounds that the colour's text stands on.
LIGHT_PAGE, DARK_PAGE = "#ececf2", "#2b2b36"
LEAST_CONTRAST = 4.5


def readable_on(colour: str, background: str) -> str:
    """Return the colour, mixed with as little black or white as gives enough contrast."""
    own, behind = bytes.fromhex(colour[1:]), _luminance(bytes.fromhex(background[1:]))
    extreme = 0 if behind > 0.5 else 255
    mixes = (bytes(round(each + (extreme - each) * at / 50) for each in own) for at in range(51))
    return "#" + next(each for each in mixes if _contrast(_luminance(each), behind) >= LEAST_CONTRAST).hex()


def _luminance(rgb: bytes) -> float:
    red, green, blue = (
        each / 3294.6 if each <= 10 else ((each / 255 + 0.055) / 1.055) ** 2.4 for each in rgb
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _contrast(one: float, other: float) -> float:
    return (max(one, other) + 0.05) / (min(one, other) + 0.05)
