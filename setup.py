"""Hand settings.ini to setuptools."""

from configparser import ConfigParser

from setuptools import setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

setup(
    license_expression=settings["license"],
    keywords=settings["keywords"].split(", "),
    install_requires=settings["requirements"].split(),
    extras_require={
        key.removesuffix("_requirements"): value.split()
        for key, value in settings.items()
        if key.endswith("_requirements")
    },
)
