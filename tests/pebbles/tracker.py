from hivesight_vision.printed.tracker import PrintedTracker


def tracker(setup, taught):
    return PrintedTracker(setup, lambda hollow: hollow.filled)
