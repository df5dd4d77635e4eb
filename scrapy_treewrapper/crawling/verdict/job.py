"""What a JOBDIR keeps for us between the runs of a job: its account, and how its last run ended."""

from __future__ import annotations

from pathlib import Path

from ...errors import StoredFileError, TreeWrapperError
from ...storage.files import Format
from .account import Account

JOB_FILE = Format("job", version=1, noun="job", max_bytes=2**30)
RUNNING, CLOSED, FINISHED, FEED_FAILED = "running", "closed", "finished", "feed_failed"

_DAMAGE = {
    RUNNING: "was killed before it could save its queue",
    FEED_FAILED: "could not write its feed",
}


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
        content = JOB_FILE.read(self._path)
        try:
            damage, self.was_finished = _DAMAGE.get(content["state"]), content["state"] == FINISHED
            self.account, self.feeds = Account.from_json(content["account"]), list(content["feeds"])
        except (AttributeError, KeyError, TypeError):
            raise StoredFileError(f"{self._path} is damaged. Delete {folder}, and crawl anew.") from None
        if damage:
            raise TreeWrapperError(
                f"The job in {folder} {damage}, so resuming it would lose or repeat records. Delete that "
                "folder and the job's feed, and crawl anew."
            )

    def save(self, state: str) -> None:
        account = Account() if state in _DAMAGE else self.account
        JOB_FILE.write(self._path, {"state": state, "feeds": self.feeds or [], "account": account.to_json()})
