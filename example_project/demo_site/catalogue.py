"""The shop's stock and guides, made from a few word lists. They are the same on every run."""

from dataclasses import dataclass
from itertools import product as combinations
from random import Random


@dataclass(frozen=True)
class Section:
    name: str
    styles: tuple[str, ...]
    things: tuple[str, ...]
    tags: tuple[str, ...]
    subjects: tuple[str, ...]
    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Product:
    number: int
    section: str
    title: str
    summary: str
    details: str
    price: float
    rating: float | None
    tags: tuple[str, ...]
    origin: str | None
    grams: int

    @property
    def code(self) -> str:
        return f"{self.section[:3].upper()}-{1000 + self.number * 37}"


@dataclass(frozen=True)
class Guide:
    number: int
    section: str
    title: str
    sentences: tuple[str, ...]


SECTIONS = (
    Section(
        "tea",
        ("Jasmine", "Smoked", "Highland", "Roasted", "Spring", "Bergamot"),
        ("green tea", "black tea", "oolong tea", "white tea"),
        ("loose leaf", "organic", "gift tin", "low caffeine", "single estate"),
        (
            "brewing green tea",
            "choosing a teapot",
            "storing tea leaves",
            "tasting oolong tea",
            "cold brew tea",
        ),
        (
            "Whole leaves open slowly and give a sweet, clear cup.",
            "Steep this tea for three minutes in water just off the boil.",
            "A warmed teapot keeps the aroma in the brew.",
            "The leaves are picked by hand and dried over charcoal.",
            "A second infusion brings out notes of honey and apricot.",
            "Keep tea in a closed tin, away from light and spices.",
            "Soft water makes a brighter tea with less bitterness.",
        ),
    ),
    Section(
        "cycling",
        ("Touring", "Gravel", "Commuter", "Alloy", "Folding", "Racing"),
        ("bicycle pump", "saddle", "pannier", "bicycle lamp"),
        ("waterproof", "lightweight", "reflective", "tool-free", "spare parts"),
        (
            "mending a bicycle tyre",
            "adjusting brakes",
            "oiling a chain",
            "cycling uphill",
            "fitting a saddle",
        ),
        (
            "It fits any bicycle frame without special tools.",
            "Check the tyre pressure before every long ride.",
            "A clean chain shifts gears quietly and lasts for years.",
            "Set the saddle so that your knee bends a little at the pedal.",
            "Wet roads double the distance that brakes need.",
            "Cycling with a load is steadier when the panniers sit low.",
            "A true wheel rolls faster and spares the spokes.",
        ),
    ),
    Section(
        "astronomy",
        ("Compact", "Wide-field", "Lunar", "Deep-sky", "Travel", "Planetary"),
        ("telescope", "eyepiece", "star atlas", "tripod"),
        ("coated glass", "for beginners", "carry case", "red light", "all seasons"),
        (
            "aiming a telescope",
            "watching planets",
            "finding a nebula",
            "mapping the moon",
            "counting meteors",
        ),
        (
            "A small telescope shows the rings of Saturn on a steady night.",
            "Give your eyes twenty minutes to adapt to the dark sky.",
            "A low-power eyepiece frames a whole cluster of stars.",
            "Craters on the moon stand out best along the edge of its shadow.",
            "Far from town, a faint galaxy or nebula comes into view.",
            "Planets shine steadily while the stars around them twinkle.",
            "Astronomy begins with learning a few bright constellations.",
        ),
    ),
    Section(
        "gardening",
        ("Copper", "Long-handled", "Balcony", "Forged", "Cedar", "Pocket"),
        ("trowel", "watering can", "seed tray", "pruning knife"),
        ("rustproof", "recycled", "frost-proof", "hand-made", "for small plots"),
        ("sowing seeds", "making compost", "pruning roses", "growing tomatoes", "watering a garden"),
        (
            "Loose soil lets young roots spread through the garden bed.",
            "Sow the seeds thinly once the last frost has passed.",
            "Compost feeds the plants and holds moisture in summer.",
            "Prune roses just above a bud that faces outward.",
            "Water seedlings in the morning, close to the soil.",
            "A thick mulch keeps weeds out of the flower border.",
            "Tomatoes ripen sooner against a sunny garden wall.",
        ),
    ),
)
ANGLES = (
    "First steps in {}",
    "Common mistakes in {}",
    "A weekend of {}",
    "Questions about {}",
    "Notes on {}",
)


def _products() -> list[Product]:
    random, products = Random(1), []
    for section in SECTIONS:
        for style, thing in combinations(section.styles, section.things):
            summary, details = random.sample(section.sentences, 2)
            products.append(
                Product(
                    number=len(products) + 1,
                    section=section.name,
                    title=f"{style} {thing}",
                    summary=summary,
                    details=details,
                    price=random.randrange(450, 6000, 5) / 100,
                    rating=random.randrange(35, 50) / 10 if random.random() < 0.7 else None,
                    tags=tuple(random.sample(section.tags, random.choice((0, 1, 2, 2, 3)))),
                    origin=random.choice(("Japan", "Kenya", "Portugal", "Taiwan", None)),
                    grams=random.randrange(50, 900, 25),
                )
            )
    return products


def _guides() -> list[Guide]:
    random, guides = Random(2), []
    for section in SECTIONS:
        for angle, subject in combinations(ANGLES, section.subjects):
            sentences = tuple(random.sample(section.sentences, 5))
            guides.append(Guide(len(guides) + 1, section.name, angle.format(subject), sentences))
    return guides


PRODUCTS = _products()
GUIDES = _guides()


def search(query: str) -> list[Product]:
    words = query.lower().split()
    return [
        product
        for product in PRODUCTS
        if all(word in f"{product.title} {product.section} {product.summary}".lower() for word in words)
    ]
