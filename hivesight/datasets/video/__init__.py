"""`python -m hivesight.datasets.video` runs the commands of `hivesight_datasets.video`."""
