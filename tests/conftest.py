import gc


def pytest_collection_finish():
    """Thousands of collected tests would make every garbage collection of a search slow."""
    gc.freeze()
    gc.set_threshold(50_000)
