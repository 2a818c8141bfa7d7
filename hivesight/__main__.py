from hivesight.cli import app

app(prog_name="hivesight")
