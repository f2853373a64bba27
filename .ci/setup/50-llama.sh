# llama.cpp's server and a very small chat model, for the test of the optional LLM against a real endpoint.
llama="$AML_TEST_TOOLS/llama"
model="$AML_TEST_TOOLS/smollm2-135m-instruct.gguf"
if [ ! -x "$llama/bin/llama-server" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing, so llama.cpp is not installed." >&2
    exit 0
  fi
  micromamba create --quiet --yes --prefix "$llama" --channel conda-forge 'llama.cpp=9222=cpu*'
fi
if [ ! -f "$model" ]; then
  venv="$(mktemp -d)"
  trap 'rm -rf "$venv"' EXIT
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile gguf==0.19.0 huggingface_hub==2.8.0
  "$venv/bin/python" .ci/make-gguf.py HuggingFaceTB/SmolLM2-135M-Instruct "$venv/model" "$model.partial"
  mv "$model.partial" "$model"
fi
