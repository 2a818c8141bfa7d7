import runpy

runpy.run_module("hivesight_datasets.video", run_name="__main__")
