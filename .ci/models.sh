# The default embedding model and a mean-pooled one, fetched and prepared by aml itself.
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
for model in granite-embedding-107m-multilingual all-MiniLM-L6-v2; do
  HOME="$scratch" AML_HOME="$scratch" AML_MODELS_DIR="$AML_TEST_TOOLS/models" node dist/aml.cjs embed --model "$model"
done
