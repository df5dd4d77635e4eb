"""The cost of rewriting: the erasing solver, the teacher's queries, and growth at ten times the size.

    ./dev bench rewriting

Everything is generated from fixed seeds. Times are CPU times.
"""

import time
from random import Random
from statistics import median

from parsel import Selector

import scrapy_treewrapper as tw
from scrapy_treewrapper.rewriting import Term, learn_from_teacher, learn_rules
from scrapy_treewrapper.rewriting.budget import OverBudgetError
from scrapy_treewrapper.rewriting.erasing_solver import solve
from scrapy_treewrapper.rewriting.terms import TOP
from tests.support.terms import HiddenSystem, erased, random_system, random_tree

from .measuring import best_seconds, command_line, peak_bytes, run

TAGS = [f"t{number}" for number in range(40)]


def solver(trees):
    print(f"Erasing homomorphism on 40 tags, {trees} random trees for each row")
    problems = {
        "2,000 elements with text": lambda rng: erasing_pair(rng, page_tree(rng, 0.5)),
        "2,000 elements without text": lambda rng: erasing_pair(rng, page_tree(rng, 0.0)),
        "the same, then reordered": lambda rng: reordered(*erasing_pair(rng, page_tree(rng, 0.0))),
        "a flat row of 200 empty tags": lambda rng: erasing_pair(
            rng, Term(TOP, map(Term, rng.choices(TAGS, k=200)))
        ),
    }
    for name, problem in problems.items():
        times, undecided = [], 0
        for seed in range(trees):
            pair = problem(Random(seed))
            started = time.process_time()
            try:
                solve([pair], one_to_one=False)
            except OverBudgetError:
                undecided += 1
            times.append(time.process_time() - started)
        print(f"  {name:29} median {median(times):.2f} s, worst {max(times):.2f} s, {undecided} undecided")


def page_tree(rng, text_share):
    return random_tree(rng, rng.choices(TAGS, k=2000), text_share)


def erasing_pair(rng, source):
    """Two tags in five are deleted, and the others get one of 1, 2, 10 or 1,000 names."""
    names = [f"n{number}" for number in range(rng.choice([1, 2, 10, 1000]))]
    return source, erased(source, {tag: rng.choice(names) if rng.random() < 0.6 else None for tag in TAGS})


def reordered(source, goal):
    return source, with_end_reversed(goal)


def with_end_reversed(tree):
    """The same elements, with the children of a late one in reverse: counting alone cannot refute it."""
    children = list(tree.children)
    if children and children[-1].size > 10:
        return Term(tree.label, [*children[:-1], with_end_reversed(children[-1])])
    return Term(tree.label, reversed(children))


def queries(systems):
    print(f"Learning from a teacher: {systems} hidden systems of 1 to 6 rules for each k")
    for k in (1, 2, 3):
        beyond_m, rounds = 0, []
        for seed in range(systems):
            rng = Random(seed)
            teacher = HiddenSystem(random_system(rng, rng.randint(1, 6), k), seed)
            learn_from_teacher(teacher, k)
            beyond_m = max(beyond_m, teacher.equivalence_queries - len(teacher.system.rules))
            rounds += teacher.rounds
        nodes, asked = max(rounds, key=lambda entry: entry[1])
        print(
            f"  k={k}: at most m + {beyond_m} equivalence queries; at most {asked} membership queries "
            f"for a counterexample (n={nodes}, bound {k * nodes ** (2 * k):,})"
        )


def growth(rows):
    def row(number):
        text = f"<span>Fine <b>green</b> leaf {number}</span>"
        return f'<div class="hit"><h2>Tea {number}</h2><p>{text}</p></div>\n'

    def cleaned(html):
        return html.replace("<span>", "").replace("</span>", "").replace("b>", "strong>")

    erasing = learn_rules([(row(1), cleaned(row(1)))])
    swap = learn_rules([("<div><h2>a</h2><p>b</p></div>", "<div><p>b</p><h2>a</h2></div>")])
    labels = [{"title": f"Tea {number}", "text": f"Fine green leaf {number}"} for number in range(3)]
    pages = ["".join(map(row, range(count))) for count in (rows, 10 * rows)]
    lr = tw.learn([tw.Example(pages[0], labels)], method="lr")
    jobs = {
        "apply erasing rules": erasing.apply,
        "apply translation rules": swap.apply,
        "learn erasing rules": lambda html: learn_rules([(html, cleaned(html))]),
        "LR-Wrapper, extract": lr.extract,
        "LR-Wrapper, learn": lambda html: tw.learn([tw.Example(html, labels)], method="lr"),
    }
    print(f"Growth from {rows:,} to {10 * rows:,} rows ({len(pages[1]) / 1e6:.1f} MB)")
    parse = best_seconds(Selector, pages[1])
    for name, job in jobs.items():
        small, large = (best_seconds(job, page) for page in pages)
        less, more = (peak_bytes(job, page) for page in pages)
        print(
            f"  {name:24} time x{large / small:.1f}, Python memory x{more / less:.1f}, "
            f"{large / parse:.0f} times the parse"
        )
    field = "".join(map(row, range(10)))
    seconds = best_seconds(erasing.apply, field, repeats=50)
    print(f"  one field of {len(field)} characters: {seconds * 1000:.2f} ms")


def main():
    parser = command_line(__doc__)
    parser.add_argument("--cases", type=int, default=20, help="random trees or systems for each row")
    parser.add_argument("--rows", type=int, default=2000, help="rows of the smaller page")
    options = parser.parse_args()
    solver(options.cases)
    queries(options.cases)
    growth(options.rows)


if __name__ == "__main__":
    run(main)
