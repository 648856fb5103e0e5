import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Settings are looked for, and failures saved, in the current folder."""
    monkeypatch.chdir(tmp_path)
