"""Kill servers, workers, builds and backups under load, and check after each kill that nothing is lost.

In a clone: python -m benchmarks.kills
"""

import argparse
import random
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from tests.faults.killing import VICTIMS, Trial
from tests.faults.running import Site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--victim", action="append", choices=VICTIMS, help="By default, all in equal shares.")
    options = parser.parse_args()
    victims = list(islice(cycle(options.victim or VICTIMS), options.kills))
    random.Random(options.seed).shuffle(victims)
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        trial = Trial(site, options.seed)
        for number, victim in enumerate(victims, 1):
            trial.kill(victim)
            print(number, victim, flush=True)
        trial.recover()
    print("Kills:", dict(trial.kills))
    print("Acknowledged:", dict(sum((Counter(client.acknowledged) for client in trial.clients), Counter())))
    print("Requests without a reply:", sum(client.unanswered for client in trial.clients))


if __name__ == "__main__":
    main()
