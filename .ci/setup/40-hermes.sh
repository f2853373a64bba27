# Hermes itself, and the linter and type checker that the tests run on integrations/hermes.
venv="$AML_TEST_TOOLS/hermes"
wanted="hermes-agent==0.19.0 ruff==0.17.8 mypy==2.5.0"
if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check $wanted
  echo "$wanted" >"$venv/installed"
fi
