from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from groupvote.places.importing import import_places
from groupvote.places.sources import UnreadableFileError


class Command(BaseCommand):
    help = "Add places to the catalogue. A failed import changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="Overpass JSON, GeoJSON, .osm.pbf, CSV or xlsx")

    def handle(self, *args: Any, file: Path, verbosity: int, **options: Any) -> None:
        # Small files finish before the bar appears.
        bar = tqdm(unit=" places", delay=0.5, leave=False, disable=not verbosity)

        def show(stage: str, done: int, total: int | None) -> None:
            if stage != bar.desc:
                bar.set_description_str(stage, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        try:
            with bar:
                outcome = import_places(file, progress=show)
        except UnreadableFileError as error:
            raise CommandError(f"{file}: {error}. Nothing was imported.") from error
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        for line in *outcome.reasons, str(outcome):
            self.stdout.write(line)
