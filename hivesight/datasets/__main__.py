import runpy

runpy.run_module("hivesight_datasets", run_name="__main__")
