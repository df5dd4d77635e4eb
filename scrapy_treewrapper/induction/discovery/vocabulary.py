"""The column names that mean the same on every site, and the words by which pages show each of them."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...documents.extras import FORMER
from ...documents.names import words_of

TITLE, URL, PRICE, OLD_PRICE, CURRENCY, IMAGE = "title", "url", "price", "old_price", "currency", "image"
DESCRIPTION, DATE, AUTHOR, BRAND, SKU = "description", "date", "author", "brand", "sku"
RATING, AVAILABILITY = "rating", "availability"

#: The types of schema.org that a page of one record is about.
THINGS = frozenset(
    "Product ProductGroup Recipe Book Movie TVSeries Article NewsArticle BlogPosting JobPosting Event "
    "Restaurant LocalBusiness Course SoftwareApplication Vehicle Car Hotel".split()
)


class Meaning(NamedTuple):
    name: str
    #: Properties of schema.org and Open Graph, and keys of JSON, in lower case and with no marks.
    keys: frozenset[str]
    #: Words of captions and classes.
    words: frozenset[str]
    #: The same, and those that mean it only in a caption.
    captions: frozenset[str]
    #: Words that show a near miss, such as a delivery charge beside the price.
    against: frozenset[str]
    #: Values that speak for themselves.
    pattern: re.Pattern[str] | None = None


def _meaning(
    name: str, keys: str, words: str, against: str = "", pattern: str = "", captions: str = ""
) -> Meaning:
    own, more, other, known = (frozenset(text.split()) for text in (words, captions, against, keys))
    return Meaning(name, known, own, own | more, other, re.compile(pattern, re.I) if pattern else None)


_FORMER = " ".join(sorted(FORMER)) + " original regular previous before list listino antes avant barre"
_OTHER_AMOUNTS = (
    "shipping delivery postage versand livraison envio spedizione month monthly mo monat mtl mois mes "
    "instalment installment instalments installments finance financing cuotas parcelas unit per ppu "
    "year annum hour week salary kg grundpreis save saving savings off coupon deposit fee points"
)
_PRICES = "price prices preis prix precio prezzo preço prijs pris cena cost цена 价格 価格"

#: In the order of a table's columns.
MEANINGS = {
    meaning.name: meaning
    for meaning in (
        _meaning(
            TITLE,
            "name title headline productname",
            "title name headline heading titel titre titulo título titolo subject",
            "sub subtitle site category breadcrumb breadcrumbs user store seller company",
        ),
        _meaning(URL, "url link href permalink", "url link href", "cart compare share cache cached review"),
        _meaning(PRICE, "price lowprice saleprice currentprice", _PRICES, _OTHER_AMOUNTS),
        _meaning(
            OLD_PRICE, "oldprice listprice regularprice originalprice compareatprice", _FORMER, _OTHER_AMOUNTS
        ),
        _meaning(CURRENCY, "currency pricecurrency currencycode", "currency währung devise moneda"),
        _meaning(
            IMAGE,
            "image images thumbnail thumbnailurl imageurl photo picture",
            "image img photo picture thumb thumbnail gallery cover",
            "logo icon avatar badge flag star stars rating sprite banner hover",
        ),
        _meaning(
            DESCRIPTION,
            "description abstract summary snippet",
            "description desc summary snippet excerpt abstract teaser beschreibung descripción",
        ),
        _meaning(
            DATE,
            "date datepublished publishedtime dateposted startdate uploaddate createdat published",
            "date published posted time datum fecha",
            "modified updated delivery shipping expires until",
        ),
        _meaning(
            AUTHOR,
            "author authors creator",
            "author authors byline writer autor auteur autore автор 作者",
            "comment comments review reviews bio sold shipped photo",
            captions="by von par door",
        ),
        _meaning(
            BRAND,
            "brand manufacturer",
            "brand manufacturer vendor marke hersteller marque marca merk бренд",
        ),
        _meaning(
            SKU,
            "sku productid retaileritemid mpn",
            "sku artikelnummer артикул mpn",
            "postal zip promo coupon",
            captions="code item article art artikel ref reference référence codice código kod kód model",
        ),
        _meaning(
            RATING,
            "rating ratingvalue averagerating",
            "rating stars rated bewertung",
            "count reviews votes best worst number total",
            r"\d\s*(out of|of|von|sur|de|/)\s*(5|10)\b|^★\s*\d|\d\s*(★|stars?\b)",
        ),
        _meaning(
            AVAILABILITY,
            "availability stockstatus",
            "availability stock verfügbarkeit disponibilité disponibilidad наличие",
            pattern=r"(in|out ?of) ?stock|sold ?out|auf lager|lieferbar|ausverkauft|en stock|в наличии",
        ),
    )
}

#: Other facts that pages often have. A class names a column only by one of these.
FACTS = frozenset(
    "address area age breadcrumbs categories category comments company country city cuisine deadline "
    "director discount duration episodes format genre genres language location mileage origin phone points "
    "publisher rank ratings reviews rooms salary score seller size source status studio studios subtitle "
    "tags team tel time topics type user venue version views votes weight year".split()
)


def meaning_of(field: str) -> Meaning | None:
    """What a user's name for a field stands for, as `product_name` and `link` do."""
    words = words_of(field.rpartition(".")[2])
    if "".join(words) in MEANINGS[OLD_PRICE].keys or (
        MEANINGS[OLD_PRICE].words.intersection(words) and MEANINGS[PRICE].words.intersection(words)
    ):
        return MEANINGS[OLD_PRICE]
    own = words[1:] if words[:1] in (["product"], ["item"], ["job"], ["article"]) else words
    return next((one for one in MEANINGS.values() if "".join(own) in one.keys | one.words - {"time"}), None)


def in_stock_if_true(flag: str) -> bool | None:
    """For the name of a boolean, such as `isSoldOut`. None if it is about something else."""
    name = "".join(word for word in words_of(flag) if word != "is")
    if name in ("available", "availability", "instock"):
        return True
    return False if name in ("unavailable", "notavailable", "outofstock", "soldout") else None
