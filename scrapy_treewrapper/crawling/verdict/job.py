"""What a JOBDIR keeps for us between the runs of a job: its account, and how its last run ended."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from msgspec import to_builtins

from ...errors import TreeWrapperError
from ...storage.checked_json import checked_as
from ...storage.files import Format
from .account import Account

JOB_FILE = Format("job", version=1, noun="job", max_bytes=2**30)
RUNNING, CLOSED, FINISHED, FEED_FAILED = "running", "closed", "finished", "feed_failed"

_DAMAGE = {
    RUNNING: "was killed before it could save its queue",
    FEED_FAILED: "could not write its feed",
}


@dataclass
class _JobFile:
    state: str
    feeds: list[str]
    account: Account


class Job:
    def __init__(self, folder: str) -> None:
        """Raises if the job cannot give each of its records once."""
        self._path = Path(folder, "treewrapper.json")
        self.is_resumed = Path(folder, "requests.seen").exists() or self._path.exists()
        self.account = Account()
        #: An earlier run has left nothing to do.
        self.was_finished = False
        #: The local files that hold the job's records so far. None if its earlier runs did not say.
        self.feeds: list[str] | None = None if self.is_resumed else []
        if not self._path.exists():
            return
        fix = f"Delete {folder}, and crawl anew."
        saved = checked_as(JOB_FILE.read(self._path), _JobFile, str(self._path), fix)
        self.account, self.feeds, self.was_finished = saved.account, saved.feeds, saved.state == FINISHED
        if damage := _DAMAGE.get(saved.state):
            raise TreeWrapperError(
                f"The job in {folder} {damage}, so resuming it would lose or repeat records. Delete that "
                "folder and the job's feed, and crawl anew."
            )

    def save(self, state: str) -> None:
        account = Account() if state in _DAMAGE else self.account
        content = to_builtins(_JobFile(state, self.feeds or [], account))
        content["account"]["read"].sort()
        JOB_FILE.write(self._path, content)
