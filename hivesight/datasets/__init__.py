"""`python -m hivesight.datasets` runs the commands of `hivesight_datasets`."""
