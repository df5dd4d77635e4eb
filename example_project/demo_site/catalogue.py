"""The shop's stock and guides, made from a few word lists. They are the same on every run."""

from dataclasses import dataclass
from datetime import date, timedelta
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
class Review:
    author: str
    day: date
    stars: int
    text: str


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
    #: The price before a sale, if one is on.
    old_price: float | None
    added: date
    in_stock: bool
    reviews: tuple[Review, ...]

    @property
    def link(self) -> str:
        return f"/product/{self.number}"

    @property
    def image(self) -> str:
        return f"/image/{self.number}.svg"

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
NICKNAMES = ("otter42", "slow_sunday", "moth", "kettle_on", "heron7", "owl_at_noon", "fernleaf", "wren")
VERDICTS = (
    (5, "Better than I had hoped, and well packed."),
    (5, "This is my second one. The first was a gift."),
    (4, "Good for the money, though it took a week to come."),
    (4, "It does what the description says."),
    (3, "Fine, but smaller than it looks in the picture."),
    (2, "The box was dented, and so was my mood."),
)
#: Searches that an advertiser has paid for, with the advert's title, text and price.
ADVERTS = {"garden": ("Robot lawn mower", "Never mow again. Offer ends on Sunday.", 499.0)}


def _reviews(random: Random, since: date) -> tuple[Review, ...]:
    count = random.choice((0, 1, 2, 3, 3, 4))
    days = sorted(random.sample(range(5, 300), count), reverse=True)
    authors, verdicts = random.sample(NICKNAMES, count), random.sample(VERDICTS, count)
    return tuple(
        Review(author, since + timedelta(day), *verdict)
        for author, day, verdict in zip(authors, days, verdicts, strict=True)
    )


def _products() -> list[Product]:
    random, history, products = Random(1), Random(5), []
    for section in SECTIONS:
        for style, thing in combinations(section.styles, section.things):
            summary, details = random.sample(section.sentences, 2)
            price = random.randrange(450, 6000, 5) / 100
            added = date(2024, 1, 1) + timedelta(history.randrange(365))
            products.append(
                Product(
                    number=len(products) + 1,
                    section=section.name,
                    title=f"{style} {thing}",
                    summary=summary,
                    details=details,
                    price=price,
                    rating=random.randrange(35, 50) / 10 if random.random() < 0.7 else None,
                    tags=tuple(random.sample(section.tags, random.choice((0, 1, 2, 2, 3)))),
                    origin=random.choice(("Japan", "Kenya", "Portugal", "Taiwan", None)),
                    grams=random.randrange(50, 900, 25),
                    old_price=round(price + history.randrange(2, 9), 2) if len(products) % 4 == 2 else None,
                    added=added,
                    in_stock=len(products) % 7 != 5,
                    reviews=_reviews(history, added),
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
OFFERS = [product for product in PRODUCTS if product.old_price]


def search(query: str) -> list[Product]:
    words = query.lower().split()
    return [
        product
        for product in PRODUCTS
        if all(word in f"{product.title} {product.section} {product.summary}".lower() for word in words)
    ]
