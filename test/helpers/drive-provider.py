"""Loads the installed provider as Hermes does, makes the calls on standard input, and prints their results."""

import json
import sys

from plugins.memory import load_memory_provider

provider = load_memory_provider("aml")
print(json.dumps([getattr(provider, name)(*args, **kwargs) for name, args, kwargs in json.load(sys.stdin)]))
