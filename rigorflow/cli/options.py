"""The options that several commands share."""

import click


def _settings(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"expected NAME=VALUE, not {pair!r}")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r} is given two values")
    return settings


# `run` looks for --json itself, since a usage error must be printed as JSON too.
json_flag = click.option("--json", is_flag=True, expose_value=False, help="Print one JSON object and nothing else.")
system = click.argument("system")
settings = click.option(
    "--set",
    "set",
    multiple=True,
    callback=_settings,
    metavar="NAME=VALUE",
    help="N, cov (1,2 or 2,1;1,2), kappa, or a loss file's own names. May be repeated.",
)
out = click.option("--out", metavar="CERT", help="Write the certificate to this file.")
digits = click.option(
    "--digits", type=int, default=12, show_default=True, metavar="D", help="Digits of each enclosure."
)
time_limit = click.option("--time-limit", type=float, metavar="SECONDS", help="Stop then, and keep what is proved.")
plot = click.option("--plot", metavar="FILE", help="Draw the result (.png, .pdf or .svg).")
jobs = click.option("--jobs", type=int, metavar="J", help="Worker processes on this machine.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to work on instead.")
