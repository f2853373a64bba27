"""Downloads a SmolLM2 model and writes it as GGUF. llama.cpp's own converter would need PyTorch.

Usage: make-gguf.py REPOSITORY SCRATCH_FOLDER OUTPUT
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

repository, scratch, output = sys.argv[1:]
folder = Path(snapshot_download(repository, local_dir=scratch, allow_patterns=["*.json", "model.safetensors"], ignore_patterns="*/*"))
config, tokenizer, chat = (json.loads((folder / f"{name}.json").read_text()) for name in ("config", "tokenizer", "tokenizer_config"))

writer = gguf.GGUFWriter(output, "llama")
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(config["num_attention_heads"])
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

data = (folder / "model.safetensors").read_bytes()
start = 8 + int.from_bytes(data[:8], "little")
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
for name, entry in json.loads(data[8:start]).items():
    if name == "__metadata__":
        continue
    first, end = entry["data_offsets"]
    # A bfloat16 is the upper half of a float32.
    halves = np.frombuffer(data[start + first : start + end], np.uint16)
    tensor = (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
    if count := heads.get(name.split(".")[-2]):
        # llama.cpp rotates neighbouring dimensions of a head, where transformers rotates its two halves.
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(tensor, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
