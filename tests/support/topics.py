"""Small pages on three topics."""

from random import Random

TOPICS = {
    "tea": "tea leaf teapot kettle brew oolong infusion cup steep harvest",
    "cycling": "bicycle saddle pedal chain brake tyre gear helmet spoke climb",
    "stars": "telescope planet nebula orbit comet galaxy eyepiece moon eclipse meteor",
}
_SHARED = "weekend friend morning village guide season advice choice"


def page_on(topic, number=0, extra=""):
    random = Random(f"{topic}{number}")
    own = TOPICS[topic].split()
    text = " and the ".join(random.choices(own + _SHARED.split(), k=30))
    return f"<html><title>{random.choice(own)} notes</title><body><p>{text}</p>{extra}</body></html>"


def labelled_pages(each=12):
    return [(page_on(topic, number), topic) for topic in TOPICS for number in range(each)]
